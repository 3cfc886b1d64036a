"""A tender and a contract, and ways to amend them."""

from tests.asking import document

TENDER = document(
    "# 水泵采购项目招标文件",
    "项目编号：HX-2026-017",
    "## 第一章 招标公告",
    "1.1 预算金额：200万元。",
    "1.2 投标截止时间：2026年3月20日9:30。",
    "1.3 投标人的业绩须在近24个月内完成。",
    "## 第二章 采购需求",
    "2.1 交货期：合同签订后60日内。",
    "2.2 质保期：24个月。",
    "2.3 履约保证金为预算金额的5%。",
    "2.4 投标人应提交下列材料：",
    "（1）提供营业执照；",
    "（2）提供样品一套；",
    "（3）提供检测报告。",
    "## 第三章 合同条款",
    "3.1 设备的质保期为24个月，自验收合格之日起计算。",
    "3.2 运输费用由采购人承担。",
)
CONTRACT = document(
    "# Supply Agreement",
    "This Supply Agreement is dated January 5, 2024, between Alder Systems Inc. and Birch Retail LLC.",
    "## 3. Payment",
    "3.1 The annual fee is $120,000.",
    "3.2 The Customer shall pay each invoice within 30 days of receipt.",
    "## 4. Termination",
    "4.1 Either party may terminate on 30 days written notice.",
    "4.2 The Customer shall pay a termination charge of $9,000.",
)


def notice(changes: str, date: str = "2026年3月5日") -> str:
    return document("# 水泵采购项目更正公告", "项目编号：HX-2026-017", "现对招标文件作如下更正：", changes, date)


def amendment(changes: str, title: str = "Amendment No. 1") -> str:
    parties = "Alder Systems Inc. and Birch Retail LLC amend their Supply Agreement dated January 5, 2024."
    return document(f"# {title}", parties, changes, "All other terms remain in full force and effect.")
