# Three settings come from the environment: SITE_URL, REPO_URL and SOLUTIONS.
site_name: rnnlab  # Each language has its own, in docs/<language>/site.toml.
site_url: !ENV SITE_URL
repo_url: !ENV REPO_URL
edit_uri: ""
docs_dir: docs/en
exclude_docs: site.toml
strict: true
hooks: [docs/sitegen/mkdocs/hooks.py]
watch: [docs, lessons, solutions, grader]

extra:
  generator: false  # The theme has this line in English only.
  solutions: !ENV [SOLUTIONS, true]  # false leaves the worked solutions out
  outline:
    - index.md
    - setup.md
    - lessons: [lessons/*]
    - exercises: [exercises/*]
    - solutions: [solutions/*]
    - manual: [glossary.md, learners.md, own-series.md, instructors.md, confinement.md, "*"]

validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn

theme:
  name: material
  custom_dir: docs/sitegen/mkdocs/theme
  font: false
  favicon: assets/logo.svg
  icon:
    logo: material/sine-wave
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny}

extra_css: [assets/site.css]
extra_javascript: [assets/site.js, assets/explorer.js]

plugins:
  - search:
      # Whole words and their beginnings, in any language: stemming hides accent-free matches.
      lang: en
      pipeline: []
      separator: '[\s\-,:;.!¡?¿=\[\]()"“”«»/`*+^~]+'

markdown_extensions:
  - attr_list
  - def_list
  - md_in_html
  - tables
  - toc: {permalink: false, toc_depth: 2}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight
  - pymdownx.superfences
