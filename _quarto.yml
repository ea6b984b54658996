project:
  type: website
  output-dir: _docs

format:
  html:
    grid:
      body-width: 1050px
    toc: true
    tbl-colwidths: false
    code-overflow: wrap
    html-math-method: mathml

website:
  title: histling
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Tutorials
        contents:
          - tutorials/which_words_changed.ipynb
          - tutorials/one_word_through_time.ipynb
          - tutorials/reconstruct_my_spreadsheet.ipynb
          - tutorials/check_my_reconstructions.ipynb
          - tutorials/sound_laws.ipynb
          - tutorials/gpu_or_cluster.ipynb
      - section: Manual
        contents:
          - manual/corpus_files.ipynb
          - manual/word_matching.ipynb
          - manual/cognate_files.ipynb
          - manual/sound_laws.ipynb
          - cli.ipynb
          - manual/python.ipynb
          - manual/limits.ipynb
          - manual/performance.ipynb
          - datasets.ipynb
      - section: Semantic change
        contents:
          - section: Corpora
            contents:
              - change/corpora/spelling.ipynb
              - change/corpora/files.ipynb
              - change/corpora/languages.ipynb
              - change/corpora/segmentation.ipynb
              - change/corpora/texts.ipynb
              - change/corpora/documents.ipynb
              - change/corpora/variants.ipynb
              - change/corpora/orthography.ipynb
              - change/corpora/corpus.ipynb
              - change/corpora/language_identification.ipynb
              - change/corpora/sources.ipynb
              - change/corpora/metadata.ipynb
              - change/corpora/reader.ipynb
          - section: Dates and periods
            contents:
              - change/corpora/chronology/dates.ipynb
              - change/corpora/chronology/name_dates.ipynb
              - change/corpora/chronology/periods.ipynb
          - section: File formats
            contents:
              - change/corpora/formats/tcp_marks.ipynb
              - change/corpora/formats/docx.ipynb
              - change/corpora/formats/plain_text.ipynb
              - change/corpora/formats/tei_dates.ipynb
              - change/corpora/formats/tokens.ipynb
              - change/corpora/formats/coha.ipynb
              - change/corpora/formats/tei_text.ipynb
              - change/corpora/formats/tei.ipynb
              - change/corpora/formats/benchmarks.ipynb
              - change/corpora/formats/tables.ipynb
              - change/corpora/formats/conllu.ipynb
              - change/corpora/formats/vertical.ipynb
              - change/corpora/formats/registry.ipynb
          - section: Finding uses
            contents:
              - change/uses/background.ipynb
              - change/uses/queries.ipynb
              - change/uses/offsets.ipynb
              - change/uses/similar_forms.ipynb
              - change/uses/lemma_alignment.ipynb
              - change/uses/vocabulary.ipynb
              - change/uses/locating.ipynb
              - change/uses/term_matching.ipynb
              - change/uses/query_matching.ipynb
              - change/uses/word_index.ipynb
              - change/uses/notes.ipynb
              - change/uses/selection.ipynb
          - section: The language model
            contents:
              - change/testing.ipynb
              - change/substitution.ipynb
              - change/model/attention.ipynb
              - change/model/packed_layers.ipynb
              - change/model/tokenization.ipynb
              - change/model/loading.ipynb
              - change/model/networks.ipynb
              - change/model/encoder.ipynb
              - change/model/passages.ipynb
              - change/adaptation.ipynb
          - section: Running the model
            contents:
              - change/inference/outputs.ipynb
              - change/inference/cache.ipynb
              - change/inference/shards.ipynb
              - change/inference/runner.ipynb
          - section: Measures and senses
            contents:
              - change/measures/distances.ipynb
              - change/measures/fingerprint_distance.ipynb
              - change/measures/scaling.ipynb
              - change/measures/significance.ipynb
              - change/measures/substitute_distance.ipynb
              - change/senses/clustering.ipynb
          - section: Scoring
            contents:
              - change/scoring/warnings.ipynb
              - change/scoring/methods.ipynb
              - change/scoring/settings.ipynb
              - change/scoring/evidence.ipynb
              - change/scoring/identical_periods.ipynb
              - change/scoring/ranking.ipynb
              - change/scoring/second_pass.ipynb
              - change/scoring/pipeline.ipynb
          - section: Results
            contents:
              - change/detector.ipynb
              - change/results/plots.ipynb
              - change/results/report.ipynb
              - change/evaluation.ipynb
      - section: Reconstruction
        contents:
          - section: Cognate tables
            contents:
              - proto/cognates.ipynb
              - proto/segments.ipynb
              - proto/tables/notation.ipynb
              - proto/tables/sheets.ipynb
              - proto/tables/forms.ipynb
              - proto/tables/judgements.ipynb
              - proto/tables/assembly.ipynb
              - proto/tables/column_roles.ipynb
              - proto/tables/guesses.ipynb
              - proto/tables/profiles.ipynb
              - proto/tables/languages.ipynb
              - proto/tables/spreadsheets.ipynb
              - proto/tables/wordlists.ipynb
              - proto/tables/cldf.ipynb
              - proto/tables/reader.ipynb
          - section: Comparing forms
            contents:
              - proto/comparative/trees.ipynb
              - proto/comparative/baselines.ipynb
              - proto/comparative/features.ipynb
              - proto/metrics.ipynb
              - proto/correspondences.ipynb
          - section: Sound laws
            contents:
              - proto/sound_laws.ipynb
              - proto/laws/classes.ipynb
              - proto/laws/model.ipynb
              - proto/laws/engine.ipynb
              - proto/laws/notation.ipynb
              - proto/laws/cascades.ipynb
              - proto/laws/rule_files.ipynb
              - proto/laws/changes.ipynb
              - proto/laws/derivations.ipynb
              - proto/laws/ordering.ipynb
              - proto/laws/subgroups.ipynb
              - proto/laws/contexts.ipynb
              - proto/laws/moves.ipynb
              - proto/laws/induction.ipynb
              - proto/laws/repairs.ipynb
              - proto/simulation.ipynb
          - section: Networks
            contents:
              - proto/neural/attention.ipynb
              - proto/neural/encoding.ipynb
              - proto/neural/networks.ipynb
              - proto/neural/decoding.ipynb
              - proto/neural/rnn.ipynb
              - proto/neural/transformer.ipynb
              - proto/neural/augmentation.ipynb
              - proto/neural/training.ipynb
              - proto/neural/recipes.ipynb
          - section: The ensemble
            contents:
              - proto/ensemble/folds.ipynb
              - proto/ensemble/compatibility.ipynb
              - proto/ensemble/identity.ipynb
              - proto/ensemble/candidates.ipynb
              - proto/ensemble/calibration.ipynb
              - proto/ensemble/members.ipynb
              - proto/ensemble/voting.ipynb
              - proto/ensemble/methods.ipynb
              - proto/ensemble/reflexes.ipynb
          - section: Results
            contents:
              - proto/reconstructor.ipynb
              - proto/results/plots.ipynb
              - proto/results/saving.ipynb
              - proto/results/law_report.ipynb
              - proto/results/legacy_formats.ipynb
              - proto/results/frames.ipynb
              - proto/results/formats.ipynb
              - proto/results/law_tables.ipynb
              - proto/results/law_accuracy.ipynb
              - proto/results/regularity.ipynb
              - proto/results/report.ipynb
              - proto/exports.ipynb
          - section: Experiments
            contents:
              - proto/dendrograms.ipynb
              - proto/error_analysis.ipynb
              - proto/experiments.ipynb
              - proto/search.ipynb
      - section: Reproducing the papers
        contents:
          - reproduce/card_figure.ipynb
          - reproduce/card_tables.ipynb
          - reproduce/card_senses.ipynb
          - reproduce/card_ranking.ipynb
          - reproduce/kim_results.ipynb
          - reproduce/kim_errors.ipynb
          - reproduce/kim_trees.ipynb
          - reproduce/kim_default.ipynb
      - section: What both jobs use
        contents:
          - common/alignment.ipynb
          - common/cache.ipynb
          - common/errors.ipynb
          - common/figures.ipynb
          - common/progress.ipynb
          - common/tally.ipynb
          - common/version.ipynb
          - common/devices.ipynb
          - common/inputs.ipynb
          - common/outputs.ipynb
          - common/checkpoints.ipynb
          - common/pages.ipynb
          - common/rows.ipynb
          - common/tables.ipynb
          - common/table_formats/cells.ipynb
          - common/table_formats/delimited.ipynb
          - common/table_formats/headers.ipynb
          - common/table_formats/json_lines.ipynb
          - common/table_formats/workbook_cells.ipynb
          - common/table_formats/writers.ipynb
          - common/table_formats/workbooks.ipynb
          - commands.ipynb
          - demo.ipynb
