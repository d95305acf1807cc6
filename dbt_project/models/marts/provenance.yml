models:
  - name: provenance
    description: "One row, with the models and settings behind the other tables."
    columns:
      - name: model_version
        description: "The ML branch's model."
        data_tests: [unique, not_null]
      - {name: llm_version, description: "The LLM's name, a hash of its prompts and one of its server's address. NULL where there is none."}
      - {name: rewriter_version, description: "A hash of what the rewrites depend on."}
      - {name: fusion_rules, description: "JSON: λ and the threshold, for any sentence and then by language and sector."}
      - {name: llm_cascade, description: "The cascade's setting."}
      - {name: llm_question_count, description: "Pairs of a distinct sentence that the first stage passed and a category."}
      - {name: llm_asked_count, description: "Those that the cascade put to the LLM."}
      - {name: stress_window_days, description: "The stress window's length."}
      - {name: watchlist_flags, description: "The watchlist's least number of overconfidence flags."}
