"""Draws log-log line plots as SVG, one panel for each transport."""
import math

COLOURS = {"MPJ": "#d55e00", "Open MPI": "#0072b2", "MPICH": "#009e73", "MPJ Express": "#777777"}
PANEL, LEFT, RIGHT, TOP, BOTTOM = 420, 56, 24, 70, 300


def size_text(size):
    for unit, name in [(1 << 20, "MiB"), (1 << 10, "KiB")]:
        if size >= unit:
            return f"{size // unit} {name}"
    return f"{size} B"


def text(x, y, words, anchor="middle", colour="#222"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def panel(name, lines, offset):
    points = [point for line in lines.values() for point in line]
    sizes = sorted({size for size, _ in points})
    low = math.floor(math.log10(min(value for _, value in points)))
    high = math.ceil(math.log10(max(value for _, value in points)))
    left, right = offset + LEFT, offset + PANEL - RIGHT

    def x(size):
        return left + (right - left) * math.log(size / sizes[0]) / math.log(sizes[-1] / sizes[0])

    def y(value):
        return BOTTOM - (BOTTOM - TOP) * (math.log10(value) - low) / (high - low)

    yield text((left + right) / 2, TOP - 10, name)
    for decade in (10.0 ** power for power in range(low, high + 1)):
        yield f'<path d="M{left} {y(decade):.0f}H{right}" stroke="#ddd"/>'
        yield text(left - 6, y(decade) + 4, f"{decade:g}", "end")
    for size in sizes:
        yield text(x(size), BOTTOM + 18, size_text(size))
    for label, line in lines.items():
        path = " ".join(f"{x(size):.1f},{y(value):.1f}" for size, value in line)
        yield f'<polyline points="{path}" fill="none" stroke="{COLOURS[label]}" stroke-width="2"/>'


def draw(title, panels):
    """Takes {panel: {implementation: [(bytes, value)]}}."""
    width = PANEL * len(panels)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{BOTTOM + 32}" '
             'font-family="sans-serif" font-size="12">', '<rect width="100%" height="100%" fill="white"/>',
             text(LEFT, 24, title, "start")]
    parts += [text(width - 400 + 95 * i, 24, name, "start", colour) for i, (name, colour) in enumerate(COLOURS.items())]
    for i, (name, lines) in enumerate(panels.items()):
        parts += panel(name, lines, i * PANEL)
    return "\n".join([*parts, "</svg>\n"])
