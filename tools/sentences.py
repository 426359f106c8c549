"""Rebuild data/sentences.npz: uv run --isolated --group embeddings python -m tools.sentences

It downloads the model from Hugging Face. Re-execute chapter 11 afterwards, and read its prose
against the new outputs.
"""

import re

import numpy as np
import pandas as pd

from tools.course import NOTEBOOKS, ROOT, read

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHAPTERS = range(1, 9)
MOST = 150  # sentences of one chapter, which keeps the file near 1 MB


def sentences(markdown):
    """The whole sentences of six words or more that hold no formula, code or Chinese."""
    for line in markdown.partition("## Papers")[0].splitlines():
        if not line.startswith(("#", "|", "<", "$$")):
            line = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", line)  # a link's text
            line = re.sub(r" \([^()]*[一-鿿][^()]*\)", "", line)  # a Chinese term in brackets
            line = re.sub(r"\*\*[^*]*[.:]\*\* |\*|^[>\- ]+|^\d\. ", "", line)  # labels and marks
            for sentence in re.split(r"(?<=[.?!]) +(?=[A-Z$`])", line):
                is_prose = re.fullmatch(r"[A-Z][^$`一-鿿]*[.?!]", sentence)
                if is_prose and len(sentence.split()) >= 6:
                    yield sentence


def course_sentences():
    rows = [
        (sentence, chapter)
        for chapter in CHAPTERS
        for cell in read(NOTEBOOKS[chapter]).cells
        if cell.cell_type == "markdown"
        for sentence in sentences(cell.source)
    ]
    table = pd.DataFrame(rows, columns=["text", "chapter"]).drop_duplicates("text", keep=False)
    return table.sample(frac=1, random_state=0).groupby("chapter").head(MOST).sort_index()


def main():
    from sentence_transformers import SentenceTransformer

    course = course_sentences()
    questions = pd.read_csv(ROOT / "tools/questions.csv", encoding="utf-8")
    texts = {"sentence": course.text, "english": questions.english, "chinese": questions.chinese}
    arrays = {"chapters": course.chapter.to_numpy(), "answers": questions.chapter.to_numpy()}
    model = SentenceTransformer(MODEL)
    for name, column in texts.items():
        arrays[f"{name}_texts"] = np.array(column.tolist())
        vectors = model.encode(column.tolist(), normalize_embeddings=True)
        arrays[f"{name}_vectors"] = vectors.astype(np.float16)
    np.savez_compressed(ROOT / "data/sentences.npz", **arrays)


if __name__ == "__main__":
    main()
