"""The SQL functions, the dbt plugin that registers them, and the model server's client."""

FUNCTION_NAMES = (
    "bias_score",
    "bias_mitigate",
    "bias_explain",
    "bias_embed",
    "bias_model_version",
    "split_sentences",
    "detect_language",
)
