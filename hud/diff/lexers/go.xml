<lexer>
  <config><name>Go</name></config>
  <rules>
    <state name="root">
      <rule pattern="//.*|/\*.*?(\*/|$)"><token type="Comment"/></rule>
      <rule pattern="&#34;(\\.|[^&#34;\\])*&#34;|'(\\.|[^'\\])+'|`[^`]*`"><token type="LiteralString"/></rule>
      <rule pattern="\d[\w.]*"><token type="LiteralNumber"/></rule>
      <rule pattern="(break|case|chan|const|continue|default|defer|else|fallthrough|false|for|func|go|goto|if|import|interface|iota|map|nil|package|range|return|select|struct|switch|true|type|var)\b"><token type="Keyword"/></rule>
      <rule pattern="\w+|\s+|."><token type="Text"/></rule>
    </state>
  </rules>
</lexer>
