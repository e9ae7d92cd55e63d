"""Which package provides a module that a notebook imports."""

import sys
from functools import cache
from importlib import metadata

# A course need not ask for these, since Rung itself depends on them.
_PROVIDED = "numpy pandas scipy sklearn statsmodels matplotlib mpl_toolkits pylab pytest"
_ONLY_IN_JUPYTER = "IPython ipykernel ipywidgets otter nbgrader client google notebook"
# The name of a module that is missing is never guessed to be a package's: the command that Rung
# suggests would then install a stranger's code.
_SAME_NAME = """altair astropy bokeh datascience folium gensim geopandas h5py imageio jax keras
    lightgbm lxml mpmath networkx nltk numba openpyxl patsy pint plotly plotnine polars pyarrow
    pymc requests seaborn shapely spacy sympy tensorflow torch torchvision tqdm uncertainties
    xarray xgboost"""
_PACKAGES = {name: name for name in _SAME_NAME.split()} | {
    "Bio": "biopython",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "skimage": "scikit-image",
    "yaml": "pyyaml",
}


def is_always_there(module: str) -> bool:
    return module in sys.stdlib_module_names or module in _PROVIDED.split()


def is_only_in_jupyter(module: str) -> bool:
    return module in _ONLY_IN_JUPYTER.split()


def package_of(module: str) -> str:
    """Empty unless it is well known or installed."""
    return _PACKAGES.get(module) or _installed().get(module, [""])[0]


@cache
def _installed() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())
