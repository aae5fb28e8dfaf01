version: 1
mode: global
default_context: ''
contexts: {}
