"""Numbers are compared by code, whatever their units."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.language.folding import fold
from pincite.review.requirements.bounds import held_against, required_in
from pincite.review.requirements.measures import measures_in


def standings(required, offered):
    return [own.standing for own in held_against(required_in(required), measures_in(offered))]


@pytest.mark.parametrize(
    ("required", "offered", "shortfall"),
    [
        ("质保期三年", "质保24个月", "24个月 < 三年"),
        ("内存≥512GB", "实配内存256GB，内存最大可扩展至4TB", "256GB < 512GB"),
        ("最高限价：330万元", "总价叁佰叁拾捌万元", "叁佰叁拾捌万元 > 330万元"),
        ("30分钟内响应，2小时内到达现场", "4小时到达现场，15分钟响应", "4小时 > 2小时"),
        ("意外险保额最低50万", "每人保额30万元", "30万元 < 50万"),
        ("交换容量≥432Gbps", "型号S2952：336Gbps", "336Gbps < 432Gbps"),
        ("整机重量≤4kg", "重4500g", "4500g > 4kg"),
        ("分辨率不低于1920×1080", "分辨率2560×1024", "2560×1024 < 1920×1080"),
        ("感光度不低于ISO 6400", "感光度最高3200", "3200 < 6400"),
        ("7×24小时服务", "5×24小时服务", "5×24小时 < 7×24小时"),
        ("工作温度-20℃～60℃", "工作温度0℃～70℃", "0℃～70℃ ≠ -20℃～60℃"),
        ("每日清扫不少于2次", "每周清扫5次", "5次 (每周) < 2次 (每日)"),
        ("违约金不得高于每日万分之五", "违约金为每日0.1%", "0.1% > 万分之五"),
        ("须于2026年8月20日前交付", "2026年8月31日交付", "2026年8月31日 > 2026年8月20日"),
        ("Payment terms must be at least 45 days", "within thirty (30) days", "thirty (30) days < 45 days"),
        ("Interest may not exceed 12% a year", "interest of 1.5% per month", "1.5% (per month) > 12% (a year)"),
        ("Notice should not be longer than two months", "on 90 days' notice", "90 days > two months"),
    ],
)
def test_a_broken_bound_is_named(required, offered, shortfall):
    held = held_against(required_in(required), measures_in(offered))
    assert [str(own) for own in held if own.standing == "broken"][:1] == [shortfall]


@pytest.mark.parametrize(
    ("required", "offered"),
    [
        ("质保期三年", "质保五年"),
        ("交货期30天", "20日内交货"),
        ("内存≥512GB", "16×32GB内存"),
        ("硬盘1TB以上", "1000GB硬盘"),
        ("≥2块480GB固态硬盘", "两块960GB固态硬盘"),
        ("并发连接数≥800万", "并发连接1000万"),
        ("有效像素≥800万，靶面1/2.8英寸", "1/2.5英寸靶面，851万像素"),
        ("应在1-2个工作日内回复", "4小时内回复"),
        ("每月20日前发放工资", "每月15日发放工资"),
        ("色温3300K～5300K", "色温5000K"),
        ("应在一个月内退还", "30日内退还"),
        ("Height must not exceed 2.1 m", "1,980 mm"),
    ],
)
def test_an_equal_or_better_number_keeps_the_bound(required, offered):
    assert set(standings(required, offered)) == {"kept"}


@pytest.mark.parametrize(
    ("required", "offered"),
    [("10天内交付", "8个工作日内交付"), ("保额不低于100万元", "保额200万美元"), ("切换时间小于1秒", "切换时间1秒")],
)
def test_what_hangs_on_a_calendar_a_rate_or_a_reading_is_unsure(required, offered):
    assert standings(required, offered) == ["unsure"]


def test_the_number_of_a_name_is_no_measure_and_one_number_answers_only_one():
    assert required_in("支持RAID 0/1/5、DDR4及《规范》〔2016〕205号") == []
    assert standings("响应不超过1小时，修复不超过8小时", "30分钟响应") == ["kept", "absent"]


def test_a_cell_takes_its_unit_from_its_column():
    [price] = measures_in("83.6", fold("投标报价（万元）"))
    assert (price.value, price.unit.name, price.shown) == (836_000, "CNY", "83.6万元")


@given(st.integers(1, 9999), st.integers(1, 9999), st.sampled_from(["GB", "个月", "万元", "%", "kW", "台"]))
def test_a_floor_and_a_ceiling_follow_the_order_of_the_numbers(bound, value, unit):
    for sign, keeps in (("≥", value >= bound), ("不得超过", value <= bound)):
        assert standings(f"指标{sign}{bound}{unit}", f"指标为{value}{unit}") == ["kept" if keeps else "broken"]


@given(
    st.lists(st.sampled_from([*"019.,×~-±≥ 万一十每年日/()%", "GB", "℃", "小时", "元", "per day", "以上"]), max_size=14)
)
def test_any_text_can_be_held_against_itself(parts):
    text = "".join(parts)
    assert all(0 <= own.start < own.end <= len(text) for own in measures_in(text))
    assert len(standings(text, text)) == len(required_in(text))


def test_the_number_of_a_standard_is_no_measure():
    assert standings("执行HJ 75-2017和GB/T 19001，每周点检2次", "遵循HJ 354，每周点检2次") == ["kept"]
