"""What the SQL functions return, as Arrow types. A row's other keys are dropped."""

import pyarrow as pa

from cogdebias.core.taxonomy import CATEGORIES

TEXT, NUMBER, INTEGER, FLAG = pa.string(), pa.float64(), pa.int32(), pa.bool_()
TEXTS = pa.list_(TEXT)
SCORE = pa.struct(
    dict.fromkeys(CATEGORIES, NUMBER)
    | {"labels": TEXTS, "error": TEXT, "self_assertion": NUMBER, "severity": INTEGER}
    | {"needs_review": FLAG, "stage": TEXT, "patterns": TEXTS}
)
EXPLANATION = pa.struct(
    {
        "evidence": TEXT,
        "start_offset": INTEGER,
        "end_offset": INTEGER,
        "probability": NUMBER,
        "attributions": pa.list_(pa.struct({"feature": TEXT, "log_odds": NUMBER})),
        "error": TEXT,
    }
)
_REWRITE = {"rationale": TEXT, "suggestions": TEXTS, "revised_text": TEXT, "error": TEXT}
_REWRITE |= {"strategies": TEXTS, "generator": TEXT, "keeps_facts": FLAG}
MITIGATION = pa.struct(_REWRITE | {"strategy": TEXT, "is_still_flagged": FLAG})
EMBEDDING = pa.list_(pa.float32())
SENTENCES = pa.list_(pa.struct({"text": TEXT, "start_offset": INTEGER, "end_offset": INTEGER}))

# For the dbt project alone.
DETECTION = pa.struct(
    {"probabilities": pa.list_(NUMBER), "severities": pa.list_(pa.int8()), "evidence": TEXTS}
    | {"stage": TEXT, "error": TEXT, "patterns": TEXTS}
)
ANSWER = pa.struct({"probability": NUMBER, "phrase": TEXT, "method": TEXT, "error": TEXT})
REWRITE = pa.struct(_REWRITE | {"phrase": TEXT, "revised_probability": NUMBER})
RULES = pa.list_(pa.struct({"language": TEXT, "sector": TEXT, "llm_weight": NUMBER, "threshold": NUMBER}))
SET_UP = pa.struct(
    dict.fromkeys(["model_version", "llm_version", "rewriter_version", "cascade"], TEXT)
    | {"rules": RULES, "stress_window_days": INTEGER, "watchlist_flags": INTEGER}
)
