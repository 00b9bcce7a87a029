"""The glossary's terms as Chinese CANN users say them, so that the reference can be searched in either language."""

import re

# The most usual name comes first.
CHINESE_NAMES = {
    "stride": ("步长", "步幅"),
    "stride mask": ("步长掩码",),
    "span": ("跨度",),
    "broadcast": ("广播",),
    "dense": ("连续排布", "稠密"),
    "physical repeats": ("物理重复次数",),
    "symbolic": ("符号化", "符号"),
    "GM": ("全局内存",),
    "UB": ("统一缓冲区", "统一缓存"),
    "DMA": ("数据搬运", "直接内存访问"),
    "SIMT": ("单指令多线程",),
    "SIMD": ("单指令多数据",),
    "SK": ("分阶段模板",),
    "inner span": ("内层跨度",),
    "axis span": ("轴跨度",),
    "magic division": ("魔数除法", "快速除法"),
    "row copy": ("整行搬运",),
    "tile": ("分块", "切块"),
    "bursts": ("连续传输数据块",),
    "Nddma": ("多维数据搬运",),
    "tile-inner": ("切分内轴",),
    "row pitch": ("行距", "行步长"),
    "plane": ("平面",),
    "tiling key": ("TilingKey", "切分键"),
    "GE": ("图引擎",),
    "phony concat": ("虚拟拼接", "PhonyConcat"),
    "phony split": ("虚拟切分", "PhonySplit"),
    "offset list": ("偏移列表",),
    "FFTS": ("硬件任务调度",),
    "replay": ("回放",),
}
# Words that need no glossary entry, but that findings and quirks use.
_COMMON_WORDS = {
    "视图": "view",
    "张量": "tensor",
    "索引": "index",
    "轴": "axis",
    "维度": "dim",
    "偏移": "offset",
    "地址": "address",
    "重叠": "overlap",
    "间隙": "gap",
    "布局": "layout",
    "转置": "transpos",
    "归约": "reduc",
    "对齐": "align",
    "填充": "pad",
    "溢出": "overflow",
    "数据类型": "dtype",
    "动态": "dynamic",
    "候选": "candidate",
    "线程": "thread",
    "核": "core",
    "空闲": "idle",
    "算子": "operator",
    "节点": "node",
    "标量": "scalar",
    "内存": "memory",
    "连续": "continuous",
    "错误": "error",
    "警告": "warning",
}
_ENGLISH = {name: term for term, names in CHINESE_NAMES.items() for name in names} | _COMMON_WORDS
_CHINESE_WORD = re.compile("|".join(sorted(_ENGLISH, key=len, reverse=True)))


def in_english(query: str) -> str:
    """Return a search with each known Chinese word in English. Chinese has no spaces between words.

    >>> in_english("步长掩码"), in_english("roll空闲核")
    ('stride mask', 'roll idle core')
    """
    return " ".join(_CHINESE_WORD.sub(lambda word: f" {_ENGLISH[word[0]]} ", query).split())
