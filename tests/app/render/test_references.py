from rung.app.render.references import links_in


def test_links_terms_and_images_are_found_outside_code():
    text = "[a *b*](x.md) [odds]{.term} ![pic](p.png) `[no](y.md)` [again](x.md) [m]{.badge}"
    assert [tuple(link) for link in links_in([text])] == [
        ("link", "a b", "x.md"),
        ("term", "odds", "odds"),
        ("image", "pic", "p.png"),
    ]
