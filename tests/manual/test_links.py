import re


def anchors(text):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text, flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(path, text):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        yield (path.parent / name).resolve() if name else path, anchor


def test_every_link_leads_somewhere(pages):
    broken = [
        (path.name, target.name, anchor)
        for path, text in pages.items()
        for target, anchor in links(path, text)
        if not target.exists() or (anchor and anchor not in anchors(pages[target]))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page(pages):
    readme, *others = pages
    assert set(others) <= {target for target, _ in links(readme, pages[readme])}
