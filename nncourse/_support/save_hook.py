"""A Jupyter server extension that saves our sliders as their still pictures.

A widget lives in its kernel, so a saved one reopens as "model not found". Installing the package
switches this on, through jupyter-config.json. It changes only outputs that carry our mark.
"""

from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
SLIDER_MARK = "nncourse_slider"


def drop_live_views(notebook: dict[str, Any]) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if SLIDER_MARK in output.get("metadata", {}):
                output["data"].pop(WIDGET_VIEW, None)


def _before_saving(model: dict[str, Any], **_context: Any) -> None:
    if model.get("type") == "notebook":
        drop_live_views(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
