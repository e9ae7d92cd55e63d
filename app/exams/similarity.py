"""How alike written answers are, by the runs of characters that they share."""

from collections.abc import Sequence

from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

# A key point is suggested when an answer has more than this share of its character n-grams.
_SUGGEST_FROM = 0.4


def similar_order(texts: Sequence[str]) -> list[int]:
    """The positions of the texts, ordered so that neighbours are alike."""
    if len(texts) < 3:
        return list(range(len(texts)))
    weights = _vectoriser().fit_transform(f"{text} ." for text in texts)
    distances = squareform(cosine_distances(weights), checks=False)
    return list(leaves_list(linkage(distances, "average")))


def shared_points(answer: str, points: Sequence[str]) -> set[int]:
    """The positions of the points whose words the answer shares. It knows nothing of "not"."""
    grams = _vectoriser().build_analyzer()
    given = set(grams(answer))
    wanted = [set(grams(point)) for point in points]
    return {n for n, point in enumerate(wanted) if len(point & given) > _SUGGEST_FROM * len(point)}


def _vectoriser() -> TfidfVectorizer:
    # Characters, not words: they forgive spelling and endings, and work in any language.
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
