import pytest
from invented import CHINESE_BODY, CHINESE_COVER, a_share, pdf, read, sentences

from cogdebias.core.text.script import traditional


@pytest.mark.parametrize(
    ("heading", "following"),
    [
        ("第三节 管理层讨论与分析", "第四节 公司治理"),
        ("第四节经营情况讨论与分析", "第五节重要事项"),
        ("第三章\n管理层讨论与分析", "第四章\n公司治理"),
        ("## 第三节  管 理 层 讨 论 与 分 析", "## 第四节 环境和社会责任"),
        ("第三章 管理层讨论与分析\n第四节 风险管理", "第四章 公司治理"),
        ("Management Discussion and Analysis 管理層討論及分析", "企業管治報告 Corporate Governance Report"),
        ("第九节 董事会报告", "（六）董事会日常工作情况"),
        ("八、董事会报告\n1. 管理层讨论与分析", "九、监事会报告"),
    ],
)
def test_each_eras_title(heading, following):
    assert sentences("a.txt", a_share(heading, following=following)) == CHINESE_BODY


def test_contents_cross_references_tick_boxes_and_tables_are_left_out():
    cover = [*CHINESE_COVER, "目录", "第三节 管理层讨论与分析........9", "第四节 公司治理........20"]
    body = [
        CHINESE_BODY[0],
        "√适用 □不适用",
        "营业收入 1,250.00 1,155.27 8.2%",
        "（二）公司治理",
        "具体内容详见",
        "第四节 公司治理",
        "的相关说明。",
        "□适用 √不适用",
        *CHINESE_BODY[1:],
    ]
    found = sentences("a.txt", a_share(body=body, cover=cover))
    assert [found[0], *found[-2:]] == CHINESE_BODY
    assert not any("适用" in text or "1,250" in text for text in found)


def test_a_sentence_goes_on_across_a_page_with_a_running_head():
    lines = a_share(body=["报告期内，公司实现营业收入12.5亿元，同", "比增长8.2%。", *CHINESE_BODY[1:]]).split("\n")
    pages = [
        ["青禾机械股份有限公司 2024 年年度报告全文", str(number), *page]
        for number, page in enumerate([lines[:5], lines[5:7], lines[7:]], 1)
    ]
    assert sentences("a.pdf", pdf(*pages, font="STSong-Light")) == CHINESE_BODY


def test_cover_facts_keep_the_codes_zeros():
    facts = read("a.txt", a_share().replace("689903", "000903")).facts
    assert [facts.get(name) for name in ("company_id", "company_name", "market", "fiscal_year", "genre")] == [
        "000903",
        "青禾机械股份有限公司",
        "CN",
        2024,
        "annual",
    ]


@pytest.mark.parametrize(
    ("title", "genre"),
    [
        ("2024年年度报告摘要", "document"),
        ("2024年年度报告（摘要）", "document"),
        ("2024年半年度报告", "interim"),
        ("2024年第三季度报告", "interim"),
    ],
)
def test_summaries_and_interim_reports_are_not_annual(title, genre):
    assert read("a.txt", a_share(cover=[*CHINESE_COVER[:2], title])).facts.get("genre") == genre


def test_a_hong_kong_report_in_big5():
    report = traditional(
        a_share(
            "管理层讨论及分析",
            following="企业管治报告",
            cover=["青禾机械有限公司", "股份代号：993", "二零二四年年报"],
        )
    )
    facts = read("a.txt", report.encode("cp950")).facts
    assert sentences("a.txt", report.encode("cp950")) == list(map(traditional, CHINESE_BODY))
    assert (facts.get("market"), facts.get("ticker"), facts.get("fiscal_year")) == ("HK", "00993", 2024)


def test_a_cross_reference_in_the_opening_pages_is_not_the_chapter():
    opening = (
        "有关风险的说明，请查阅本报告\n第三节 管理层讨论与分析\n的相关内容。\n第二节 公司简介\n"
        "公司成立于2001年，总部位于江苏。"
    )
    assert sentences("a.txt", a_share(f"{opening}\n第三节 管理层讨论与分析")) == CHINESE_BODY
