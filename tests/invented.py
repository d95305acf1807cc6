"""Builders of small reports of invented companies."""

import io

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from cogdebias.core.text.sentences import split_sentences
from cogdebias.ingestion.filing import read_filing
from cogdebias.ingestion.formats import read_document

pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))

COVER = [
    "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
    "FORM 10-K",
    "For the fiscal year ended December 31, 2024",
    "Larkspur Tools, Inc.",
    "(Exact name of registrant as specified in its charter)",
]
ITEM_7 = "Item 7. Management’s Discussion and Analysis of Financial Condition and Results of Operations"
BEFORE = [
    "Item 5. Market for Registrant’s Common Equity",
    "Our shares trade on the exchange under the symbol LRKS.",
]
BODY = [
    "Revenue rose 4% to $212.5 million because the western stores sold more saws.",
    "Freight costs fell in the second half of the year as fuel became cheaper.",
    "We expect capital spending of about $12 million in the coming year.",
    "The credit line was renewed in March on the same terms as before.",
]
AFTER = [
    "Item 7A. Quantitative and Qualitative Disclosures About Market Risk",
    "We are exposed to the movement of interest rates on our debt.",
]
CHINESE_COVER = ["青禾机械股份有限公司", "股票代码：689903", "2024年年度报告"]
CHINESE_BODY = [
    "报告期内，公司实现营业收入12.5亿元，同比增长8.2%。",
    "原材料价格回落，毛利率较上年提高1.3个百分点。",
    "公司计划明年新建一条装配线。",
]


def html(*blocks):
    body = "".join(block if block.startswith("<") else f"<p>{block}</p>" for block in blocks)
    return f"<html><body>{body}</body></html>".encode()


def ten_k(*middle):
    return html(*COVER, *BEFORE, *(middle or [ITEM_7, *BODY, *AFTER]))


def a_share(heading="第三节 管理层讨论与分析", body=CHINESE_BODY, following="第四节 公司治理", cover=CHINESE_COVER):
    return "\n".join(
        [
            *cover,
            "第一节 重要提示",
            "公司董事会保证年度报告内容的真实、准确、完整。",
            heading,
            *body,
            following,
            "公司按照规定召开股东大会，表决程序合法有效。",
        ]
    )


def pdf(*pages, font="Helvetica", **options):
    """Each page is a list of lines, or of (x, y, text) in drawing order."""
    stream = io.BytesIO()
    canvas = Canvas(stream, **options)
    for page in pages:
        canvas.setFont(font, 9)
        for number, line in enumerate(page):
            canvas.drawString(*((50, 790 - 13 * number, line) if isinstance(line, str) else line))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def read(name, content):
    return read_filing("id", read_document(name, content.encode() if isinstance(content, str) else content))


def sentences(name, content):
    return [sentence.text for sentence in split_sentences(read(name, content).text)]
