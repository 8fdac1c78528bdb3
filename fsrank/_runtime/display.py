"""How a notebook shows a result."""

from html import escape
from typing import ClassVar

from fsrank.errors import counted

_MOST_ROWS = 10


class Displayed:
    """Its `repr`, and then the first rows of the frames that `shown_tables` names."""

    shown_tables: ClassVar[tuple[str, ...]] = ()

    def _repr_html_(self) -> str:
        words = repr(self).partition("\nshape: ")[0]  # a frame in it is shown as a table below
        parts = [f'<pre style="white-space: pre-wrap">{escape(words)}</pre>']
        for name in self.shown_tables:
            if (table := getattr(self, name)).height:
                title = f"<p><code>.{name}</code>: {counted(table.height, 'row')}</p>"
                parts += [title, table.head(_MOST_ROWS)._repr_html_()]
        return "".join(parts)
