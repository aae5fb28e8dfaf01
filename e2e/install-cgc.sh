#!/usr/bin/env bash
# Installs the real cgc into .tools, once for each kind of backend:
#   cgc-locking  Python 3.11, where cgc uses Kuzu, which admits one process
#   cgc-falkor   Python 3.12, where cgc uses FalkorDB Lite, which is shared
# Needs micromamba. Below glibc 2.39 pip compiles FalkorDB Lite's Redis, which
# takes a C compiler and about two minutes.
#
# With the argument neo4j it installs that server's jars instead, with Maven.
set -euo pipefail

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
packages=(codegraphcontext==0.6.13 kuzu==0.11.3 ladybug==0.19.1 tree-sitter==0.25.2)
# Later packs download each grammar on first use, and the tests have no network.
grammars=tree-sitter-language-pack==0.13.0

install() {
	local dir=$tools/$1 python=$2
	shift 2
	local pins="$python ${packages[*]} $* $grammars"
	[[ $(cat "$dir/.pins" 2>/dev/null) == "$pins" ]] && return

	[[ -x $dir/bin/python ]] || micromamba create -q -y -p "$dir" -c conda-forge "python=$python" pip
	local pip=("$dir/bin/python" -m pip install -q --disable-pip-version-check --root-user-action=ignore)
	"${pip[@]}" "${packages[@]}" "$@"
	"${pip[@]}" --no-warn-conflicts "$grammars"
	"$dir/bin/cgc" --version
	echo "$pins" >"$dir/.pins"
}

if [[ ${1-} == neo4j ]]; then
	mkdir -p "$tools/neo4j"
	cat >"$tools/neo4j/pom.xml" <<-POM
		<project>
		<modelVersion>4.0.0</modelVersion><groupId>e2e</groupId><artifactId>e2e</artifactId><version>1</version>
		<dependencies><dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>5.26.30</version></dependency></dependencies>
		</project>
	POM
	exec mvn -q -B -f "$tools/neo4j" dependency:copy-dependencies -DoutputDirectory=lib
fi

install cgc-locking 3.11 &
locking=$!
install cgc-falkor 3.12 falkordblite==0.9.0
wait "$locking"
