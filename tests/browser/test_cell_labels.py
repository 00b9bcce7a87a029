"""The app writes the labels of cells itself. Plotly's own drawing of the same figure says where they belong."""

import pytest

LINES = """async (plot) => {
    const twin = document.body.appendChild(document.createElement('div'));
    const { data, layout } = JSON.parse(plot.drawnText);
    await Plotly.newPlot(twin, data, { ...layout, width: plot._fullLayout.width, height: plot._fullLayout.height });
    return [plot, twin].map((each) => [...each.querySelectorAll('.hm text')]
        .flatMap((text) => (text.children.length ? [...text.children] : text))
        .filter((line) => line.textContent)
        .map((line) => [line.textContent, getComputedStyle(line).fontSize, line.getStartPositionOfChar(0)])
        .map(([text, size, { x, y }]) => [`${text} ${size}`, [x, y]]));
}"""


@pytest.mark.parametrize(
    ("address", "field", "text"), [("/roll", "Shape", "11, 15"), ("/view?sample=bias_broadcast", "Strides", "0, 2")]
)
def test_labels_stand_where_plotly_would_put_them_also_after_an_edit(visitor, address, field, text):
    visitor.open(address)
    visitor.type(field, text)
    ours, plotlys = visitor.chart("elements").evaluate(LINES)
    assert len(ours) > 20
    assert ours == [[label, pytest.approx(place, abs=1.5)] for label, place in plotlys]
