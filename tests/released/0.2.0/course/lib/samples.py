"""Any script of the course can import what is in lib/."""


def waiting_times(rng, size):
    return rng.exponential(5, size).round(1).tolist()
