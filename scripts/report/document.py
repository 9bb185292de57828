"""A page as a list of blocks, rendered as Markdown, as one self-contained HTML file, or for a terminal.

Blocks hold plain text only, and each renderer escapes all of it, so no name can become markup.
"""
import base64
import os
import re
import textwrap
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from benchmark.home import SCRIPTS
from benchmark.quantities import printable

WIDTH = 110  # of prose on a terminal


@dataclass
class Heading:
    text: str
    level: int = 2


@dataclass
class Paragraph:
    text: str
    alarm: bool = False


@dataclass
class Bullets:
    items: list[str]


@dataclass
class Code:
    lines: list[str]


@dataclass
class Table:
    head: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # the rest are figures, set to the right
    folded: str = ''  # a long table is shown on a click on this
    html_only: bool = False

    def __post_init__(self) -> None:
        """Leaves out the columns that are empty."""
        kept = [column for column in range(len(self.head)) if any(row[column] for row in self.rows)]
        self.text_columns = sum(column < self.text_columns for column in kept)
        self.head, *self.rows = ([row[column] for column in kept] for row in (self.head, *self.rows))


@dataclass
class Figure:
    svg: Path
    caption: str


Block = Heading | Paragraph | Bullets | Code | Table | Figure
Page = list[Block]


def md(text: str) -> str:
    text = re.sub(r'[\\`*_\[\]|#~$]', r'\\\g<0>', escape(printable(text), quote=False))
    return re.sub(r'^([-+=]|\d+(?=[.)] ))', lambda found: f'&#{ord(found[0][0])};{found[0][1:]}', text)


def markdown_block(block: Block, folder: Path) -> list[str]:
    match block:
        case Heading():
            return ['#' * block.level + ' ' + md(block.text)]
        case Paragraph():
            return [f'**{md(block.text)}**' if block.alarm else md(block.text)]
        case Bullets():
            return ['- ' + md(item) for item in block.items]
        case Code():
            fence = '`' * max(3, 1 + max(line.count('`') for line in block.lines))
            return [fence, *map(printable, block.lines), fence]
        case Figure():
            return [f'![{md(block.caption)}]({quote(os.path.relpath(block.svg, folder))})']
    rule = ['---' if column < block.text_columns else '--:' for column in range(len(block.head))]
    lines = [
        '| ' + ' | '.join(row) + ' |'
        for row in [[*map(md, block.head)], rule, *([*map(md, row)] for row in block.rows)]
    ]
    return (
        [f'<details><summary>{tag_text(block.folded)}</summary>', '', *lines, '', '</details>']
        if block.folded
        else lines
    )


def markdown(page: Page, folder: Path) -> str:
    """`folder` is where the file will lie, which its links to the charts start from."""
    return (
        '\n\n'.join(
            '\n'.join(markdown_block(block, folder))
            for block in page
            if not (isinstance(block, Table) and block.html_only)
        )
        + '\n'
    )


def tag_text(text: str) -> str:
    return escape(printable(text))


def html_table(table: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        return (
            '<tr>'
            + ''.join(
                f'<{tag}{" class=n" if column >= table.text_columns else ""}>{tag_text(cell)}</{tag}>'
                for column, cell in enumerate(cells)
            )
            + '</tr>\n'
        )

    body = ''.join(row('td', cells) for cells in table.rows)
    whole = (
        f'<div class=scroll><table><thead>{row("th", table.head)}</thead><tbody>{body}</tbody></table></div>'
    )
    return f'<details><summary>{tag_text(table.folded)}</summary>{whole}</details>' if table.folded else whole


def html_block(block: Block, place: int) -> str:
    match block:
        case Heading():
            return f'<h{block.level} id="s{place}">{tag_text(block.text)}</h{block.level}>'
        case Paragraph():
            return f'<p{" class=alarm" if block.alarm else ""}>{tag_text(block.text)}</p>'
        case Bullets():
            return '<ul>' + ''.join(f'<li>{tag_text(item)}</li>' for item in block.items) + '</ul>'
        case Code():
            return '<pre>' + '\n'.join(map(tag_text, block.lines)) + '</pre>'
        case Figure():
            data = base64.b64encode(block.svg.read_bytes()).decode()
            return f'<img alt="{tag_text(block.caption)}" src="data:image/svg+xml;base64,{data}">'
    return html_table(block)


def html(page: Page) -> str:
    headings = [(place, block) for place, block in enumerate(page) if isinstance(block, Heading)]
    links = ''.join(
        f'<a href="#s{place}">{tag_text(block.text)}</a>' for place, block in headings if block.level == 2
    )
    return '\n'.join(
        [
            '<!DOCTYPE html>',
            '<html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            f'<title>{tag_text(headings[0][1].text)}</title>',
            f'<style>\n{(SCRIPTS / "report/page.css").read_text()}</style></head>',
            f'<body><nav>{links}</nav><main>',
            *(html_block(block, place) for place, block in enumerate(page)),
            '</main></body></html>',
            '',
        ]
    )


def plain_block(block: Block) -> list[str]:
    match block:
        case Heading() | Paragraph():
            return textwrap.wrap(printable(block.text), WIDTH)
        case Bullets():
            return [
                textwrap.fill(
                    printable(item),
                    WIDTH,
                    initial_indent='- ',
                    subsequent_indent='  ',
                    break_on_hyphens=False,
                )
                for item in block.items
            ]
        case Code():
            return ['  ' + printable(line) for line in block.lines]
        case Figure():
            return [printable(str(block.svg))]
    rows = [[*map(printable, row)] for row in (block.head, *block.rows)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [
        '  '.join(
            (cell.ljust if column < block.text_columns else cell.rjust)(widths[column])
            for column, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]


def plain(page: Page) -> str:
    return ''.join('\n'.join(plain_block(block)) + '\n\n' for block in page)
