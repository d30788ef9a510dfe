"""The field's words in the other languages that labs keep their tables in."""

import re
from functools import lru_cache

# A phrase stands before the shorter ones that it holds.
_ENGLISH = {
    r"屈服(?:强度|应力)|降伏(?:強度|強さ|応力)|耐力|항복 ?(?:강도|응력)"
    r"|\b(?:streck|dehn)grenze\b": "yield strength",
    r"(?:抗拉|拉伸)[强強]度|引張り?(?:強さ|強度)|인장 ?강도|\bzugfestigkeit\b": "UTS",
    r"(?:断后|断裂)?(?:延伸|伸长)率|(?:破断)?伸び|연신율|\bbruchdehnung\b"
    r"|断裂应变|(?<=压缩)塑性": "elongation",
    r"未断裂?|未破断|破断せず|파단 ?없음|미파단|\bkein bruch\b": "no fracture",
    r"(?:选区激光|激光选区)熔化|增材制造|積層造形|적층 ?제조|\blaserschmelzen\b": "SLM",
    r"高[压圧](?:扭转|ねじり)|고압 ?비틀림": "HPT",
    r"旋锻|スウェージ|스웨이징|\brundgeknetet\b": "swaged",
    r"挤压|押出し?|압출|\bstranggepresst\b": "extruded",
    r"烧结|焼結|소결|\bgesintert\b": "sintered",
    r"液氮(?:温度)?下?|液体窒素(?:温度|中)?で?|액체 ?질소|\bflüssig\w* ?stickstoff\w*": "LN2",
    r"[极極]?低[温溫]|극?저온|\btieftemperatur": "cryogenic",
    r"环境温度|雰囲気温度|\bumgebungstemperatur": "ambient temperature",
    r"(?:维氏|显微|ビッカース)?硬[度さ]|(?:비커스 ?)?경도|\b(?:vickers)?härte\b": "hardness",
    r"晶粒(?:尺寸|大小)|(?:結晶)?粒径|결정립 ?크기|\bkorngröße\b": "grain size",
    r"[压壓圧][缩縮]|압축|druck(?:versuch|test|prüfung|festigkeit)\w*|^druck$|сжати\w*"
    r"|compres(?:ión|são|sione)": "compression",
    r"拉伸|引張|인장|zugversuch\w*|растяжени\w*|\btraction|tracción|tração|trazione": "tension",
    r"[室常][温溫]|상온|raumtemperatur|комнатн\w+": "RT",
    r"高[温溫]|고온|hochtemperatur": "at high temperature",
    r"[试試][验驗験]|[测測][试試]|性能|시험|\bprüf(?=temp)|\bgeprüft\b": "test",
    r"均[匀質]化(?:退火|处理|処理)?|균질화(?: ?처리)?|\bhomogenisierungs?": "homogenizing",
    r"固溶(?:处理)?|溶体化(?:処理)?|용체화(?: ?처리)?"
    r"|\blösungsglüh(?:en|ung)?": "solution treatment",
    r"退火|焼鈍|焼なまし|어닐링|소둔|풀림|\bgeglüht\b|\bglüh(?:en|ung)?": "annealing",
    r"时效|時効|시효|\bauslagerungs?": "ageing",
    r"热处理|熱処理|열처리|\bwärmebehandlungs?": "heat treatment",
    r"冷轧|冷間圧延|냉간 ?압연|\bkaltgewalzt\b|\bkaltwalz(?:en)?": "cold rolling",
    r"热轧|熱間圧延|열간 ?압연|\bwarmwalz(?:en)?": "hot rolling",
    r"轧制|圧延|압연|\bwalz(?:en|(?=grad|temp))": "rolling",
    r"锻造|鍛造|단조|\bschmieden?": "forging",
    r"[压圧]下[量率]|变形量|압하[율량]|(?<=rolling )(?:率|율|grad)|加工率|가공[률율]"
    r"|\b(?:umformgrad|dickenabnahme)\b": "reduction",
    r"水[淬冷]|수냉": "WQ",
    r"空冷|공랭": "AC",
    r"炉冷|노냉": "FC",
    r"[温溫]度|온도|(?<![a-z])temperatur\b": "temperature",
    r"(?:保温|保持)?(?:时间|時間)|(?:유지 ?)?시간|(?<![a-z])(?:halte)?(?:dauer|zeit)\b": "time",
    r"铸态|鋳造まま|주조 ?상태|\bgusszustand\b": "as-cast",
    r"^(?:数?[值値]|값|(?:mess)?wert)$": "value",
    r"单位|単位|단위|\beinheit\b": "unit",
    r"质量(?![分百比])|称量|질량|\beinwaage\b": "mass",
    r"^(?:合金|합금|legierung)$": "alloy",
    r"^(?:工艺|工程|공정|zustand)$": "condition",
    r"^(?:物?相|相组成|相结构|상)$": "phase",
}
_PATTERNS = [(re.compile(words, re.IGNORECASE), english) for words, english in _ENGLISH.items()]
# Most text is English. To be of another language, plain text holds the start of one of these words.
_ANY_IN_ASCII = re.compile(
    "|".join(sorted({*re.findall("[a-z]{4,}", re.sub(r"\\.", " ", " ".join(_ENGLISH)))}))
)


@lru_cache(maxsize=4096)
def in_english(text: str) -> str:
    """`text` with the words that are known put into English."""
    if text.isascii() and not _ANY_IN_ASCII.search(text.lower()):
        return text
    for pattern, english in _PATTERNS:
        text = pattern.sub(f" {english} ", text)
    return text
