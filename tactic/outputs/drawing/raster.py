"""A scene as a PNG file. Pillow paints it in a tenth of the time that importing Matplotlib takes."""

import io

import numpy as np
from PIL import Image, ImageDraw

from tactic.outputs.drawing.labels import font_for, load_font
from tactic.outputs.drawing.scene import BOX_EDGE, BOX_FILL, BOX_RADIUS, Scene

_PIXELS_PER_POINT = 2.0
_MOST_PIXELS = 16e6


def paint_png(scene: Scene) -> bytes:
    size = scene.size
    density = min(_PIXELS_PER_POINT, np.sqrt(_MOST_PIXELS / size.prod()), 30_000 / size.max())
    # Pillow does not smooth the edges of shapes, so they are painted large and scaled down.
    oversampling = 3 if size.prod() < 3e5 else 2
    scale = density * oversampling
    width, height = np.ceil(size * density).astype(int) * oversampling
    image = Image.new("RGB", (width, height), "white")
    pen = ImageDraw.Draw(image)
    for points, colour, thickness in scene.lines:
        pen.line((points * scale).ravel().tolist(), colour, max(1, round(thickness * scale)), "curve")
    for corner, extent in scene.boxes:
        bounds = (np.concatenate([corner, corner + extent]) * scale).round().tolist()
        pen.rounded_rectangle(
            bounds, round(BOX_RADIUS * scale), BOX_FILL, BOX_EDGE, max(1, round(0.8 * scale))
        )
    for points, colour in scene.heads:
        pen.polygon((points * scale).ravel().tolist(), colour)
    for text in scene.texts:
        font = load_font(font_for(text.words), max(1, round(text.size * scale)))
        pen.text(
            (text.x * scale, text.y * scale), text.words, text.colour, font, "mm" if text.centred else "lm"
        )
    file = io.BytesIO()
    image.reduce(oversampling).save(file, "PNG", compress_level=3, dpi=(72 * density, 72 * density))
    return file.getvalue()
