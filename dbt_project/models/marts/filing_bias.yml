models:
  - name: filing_bias
    description: "One row a section of a filing, in the study or not."
    data_tests:
      - unique:
          arguments: {column_name: "filing_id || section"}
    columns:
      - name: filing_id
        description: "{{ doc('filing_id') }}"
        data_tests: [{relationships: {arguments: {to: ref('filings'), field: filing_id}}}]
      - {name: section, description: "{{ doc('section') }}"}
      - {name: genre, description: "{{ doc('genre') }}"}
      - {name: is_in_study, description: "{{ doc('is_in_study') }}"}
      - {name: firm_id, description: "{{ doc('firm_id') }}"}
      - {name: company_id, description: "{{ doc('company_id') }}"}
      - {name: company_name, description: "{{ doc('company_name') }}"}
      - {name: ticker, description: "{{ doc('ticker') }}"}
      - {name: market, description: "{{ doc('market') }}"}
      - {name: sector, description: "{{ doc('sector') }}"}
      - {name: size_band, description: "{{ doc('size_band') }}"}
      - {name: language, description: "{{ doc('language') }}"}
      - {name: fiscal_year, description: "{{ doc('fiscal_year') }}"}
      - {name: filed_date, description: "{{ doc('filed_date') }}"}
      - {name: sentence_count, description: "{{ doc('sentence_count') }}"}
      - {name: scored_count, description: "{{ doc('scored_count') }}"}
      - {name: failed_count, description: "{{ doc('failed_count') }}"}
      - {name: biased_count, description: "{{ doc('biased_count') }}"}
      - {name: confirmation_count, description: "{{ doc('confirmation_count') }}"}
      - {name: sunk_cost_count, description: "{{ doc('sunk_cost_count') }}"}
      - {name: overconfidence_count, description: "{{ doc('overconfidence_count') }}"}
      - {name: anchoring_count, description: "{{ doc('anchoring_count') }}"}
      - {name: bandwagon_count, description: "{{ doc('bandwagon_count') }}"}
      - {name: recency_count, description: "{{ doc('recency_count') }}"}
      - {name: dismissal_count, description: "{{ doc('dismissal_count') }}"}
      - {name: vindication_count, description: "{{ doc('vindication_count') }}"}
      - {name: certainty_count, description: "{{ doc('certainty_count') }}"}
      - {name: superiority_count, description: "{{ doc('superiority_count') }}"}
      - {name: puffery_count, description: "{{ doc('puffery_count') }}"}
      - {name: self_assertion_count, description: "{{ doc('self_assertion_count') }}"}
      - {name: new_count, description: "{{ doc('new_count') }}"}
      - {name: repeated_count, description: "{{ doc('repeated_count') }}"}
      - {name: is_complete, description: "{{ doc('is_complete') }}"}
      - {name: is_bilingual, description: "Whether each language holds over a quarter of the sentences. Of such a report, only the filing's `language` counts."}
      - {name: translation_count, description: "Sentences of a bilingual report in its other language. They are in no other count, nor in `sentences`."}
      - {name: bias_rate, description: "{{ doc('bias_rate') }}"}
      - {name: is_stress_period, description: "{{ doc('is_stress_period') }}"}
      - {name: is_next_after_stress, description: "{{ doc('is_next_after_stress') }}"}

unit_tests:
  - name: failed_sentences_are_counted_apart
    model: filing_bias
    given:
      - input: ref('filings')
        rows: [{filing_id: a}, {filing_id: b}]
      - {input: "ref('int_filing_languages')", rows: []}
      - input: ref('int_filing_stress')
        rows: [{filing_id: a}, {filing_id: b}]
      - input: ref('sentences')
        format: sql
        rows: |
          select *, 'mdna' as section, 'en' as language, len(labels) > 0 as is_biased, is_biased as is_self_assertion,
              null::boolean as is_repeated, null::varchar[] as patterns
          from (values
              ('a', ['confirmation', 'recency'], null), ('a', [], null), ('a', null, 'failed'), ('b', null, 'failed')
          ) as sentences (filing_id, labels, score_error)
    expect:
      rows:
        - {filing_id: a, sentence_count: 3, failed_count: 1, biased_count: 1, recency_count: 1, anchoring_count: 0, bias_rate: 0.5}
        - {filing_id: b, sentence_count: 1, failed_count: 1, biased_count: null, recency_count: null, anchoring_count: null, bias_rate: null}

  - name: patterns_are_counted_only_where_the_model_knows_them
    model: filing_bias
    given:
      - input: ref('filings')
        rows: [{filing_id: known}, {filing_id: unknown}]
      - {input: "ref('int_filing_languages')", rows: []}
      - input: ref('int_filing_stress')
        rows: [{filing_id: known}, {filing_id: unknown}]
      - input: ref('sentences')
        rows:
          - {filing_id: known, labels: "[confirmation, overconfidence]", patterns: "[dismissal, puffery]"}
          - {filing_id: known, labels: "[overconfidence]", patterns: "[puffery]"}
          - {filing_id: unknown, labels: "[overconfidence]"}
          - {filing_id: unknown, labels: "[]"}
    expect:
      rows:
        - {filing_id: known, overconfidence_count: 2, puffery_count: 2, dismissal_count: 1, certainty_count: 0}
        - {filing_id: unknown, overconfidence_count: 1, puffery_count: null, dismissal_count: null, certainty_count: null}
