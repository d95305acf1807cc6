models:
  - name: reviews
    description: "One row a sentence drawn for review."
    data_tests:
      - unique:
          arguments: {column_name: "design_id || sentence_id"}
    columns:
      - {name: design_id, description: "{{ doc('design_id') }}"}
      - {name: market, description: "{{ doc('market') }}"}
      - {name: genre, description: "{{ doc('genre') }}"}
      - {name: stratum, description: "`flagged`, `doubtful` (unflagged, with a probability of 0.02 or more) or `plain`."}
      - {name: sentence_id, description: "{{ doc('sentence_id') }}"}
      - {name: firm_id, description: "{{ doc('firm_id') }}"}
      - {name: text, description: "The text. NULL once its filing has been removed."}
      - {name: labels, description: "Its flags when it was drawn."}
      - {name: verdict, description: "The categories that the reviewer saw. NULL until it is reviewed."}
      - {name: model_version, description: "The model whose scores made the strata."}
