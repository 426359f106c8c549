"""A Sphinx extension: search that finds Chinese as well as English.

Chinese has no spaces, and no dictionary knows all our terms. So the index holds every character
and every pair of neighbors, and a query asks for all its pairs.
"""

import re

from sphinx.search.en import SearchEnglish

HAN = "\u3400-\u9fff"


class EnglishAndChinese(SearchEnglish):
    lang = "mixed"
    js_splitter_code = rf"""
var splitQuery = (query) => [
  ...query.matchAll(/(?=([{HAN}]{{2}}))|(?<![{HAN}])([{HAN}])(?![{HAN}])/g),
  ...query.replace(/[{HAN}]/g, " ").matchAll(/([\p{{Letter}}\p{{Number}}_]+)/gu),
].map((match) => match[1] ?? match[2]);
"""

    def split(self, text):
        pairs, characters = re.findall(f"(?=([{HAN}]{{2}}))", text), re.findall(f"[{HAN}]", text)
        return [*pairs, *characters, *super().split(re.sub(f"[{HAN}]", " ", text))]


def setup(app):
    app.add_search_language(EnglishAndChinese)
