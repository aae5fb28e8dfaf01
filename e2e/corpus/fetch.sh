#!/usr/bin/env bash
# Usage: fetch.sh PROJECT
# Puts a pinned project in .tools/corpus/PROJECT/source, and what its language's checker makes of it in truth.json.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tools=$(cd "$here/../../.tools" && pwd -P)
dir=$tools/corpus/$1
export PATH=$tools/node/bin:$PATH
python=$tools/cgc-locking/bin/python
pip() { "$python" -m pip -q --disable-pip-version-check "$@"; }

# Takes how many definitions to check, and the packages that the project imports.
check_python() {
	pip install --root-user-action=ignore --no-deps --target deps jedi==0.19.2 parso==0.8.4 "${@:2}"
	# jedi would lead a project's own calls to its stubs for that project.
	rm -rf deps/jedi/third_party/{django-stubs,typeshed/third_party/*/"${dir##*/}"}
	PYTHONPATH=deps "$python" "$here/truth/python.py" source "$1"
}

# Unpacks a release with its tests, which a wheel leaves out.
python_source() {
	pip download --no-deps --no-binary "$1" "$1==$2" >&2
	tar xzf ./*.tar.gz -C source --strip-components 1
}

npm_package() {
	tar xzf "$(npm pack --silent "$1")"
	mv package/src package/package.json source
	node --no-warnings "$here/truth/typescript.mts" source
}

go_module() {
	go build -C "$here" -o "$dir/check" ./truth/golang
	cp -R --no-preserve=mode "$(go mod download -json "$1" | sed -n 's/.*"Dir": "\(.*\)",/\1/p')/." source
	(cd source && go mod download && GOROOT=$(go env GOROOT) ../check)
}

# Works on a copy, since cargo writes to the project.
crate() {
	[[ -d ${RUST_SRC_PATH:-$(rustc --print sysroot)/lib/rustlib/src} ]] && rust-analyzer --version >&2 ||
		{ echo "This needs Rust with its source and analyzer: rustup component add rust-src rust-analyzer" >&2 && exit 1; }
	export CARGO_HOME=$tools/corpus/cargo
	cargo info -q "$1@$2" >/dev/null
	tar xzf "$CARGO_HOME"/registry/cache/*/"$1-$2.crate"
	cp -R "$1-$2/." source
	echo '[workspace]' >>"$1-$2/Cargo.toml"
	rust-analyzer scip "$1-$2" --output index.scip >&2
	"$python" "$here/truth/rust.py" source index.scip
	rm -rf "$1-$2"
}

rm -rf "$dir" && mkdir -p "$dir/source" && cd "$dir"
case $1 in
flask)
	python_source flask 3.1.0
	check_python 100 werkzeug==3.1.3 jinja2==3.1.4 click==8.1.7 itsdangerous==2.2.0 blinker==1.9.0 markupsafe==3.0.2 pytest==8.3.4
	;;
django)
	pip download --no-deps django==5.1.4
	"$python" -m zipfile -e ./*.whl source
	check_python 60 asgiref==3.8.1 sqlparse==0.5.3
	;;
httpx)
	python_source httpx 0.28.1
	check_python 100 httpcore==1.0.7 anyio==4.7.0 h11==0.14.0 idna==3.10 click==8.1.7 pytest==8.3.4
	;;
jinja2)
	python_source jinja2 3.1.4
	check_python 100 markupsafe==3.0.2 pytest==8.3.4
	;;
rich)
	python_source rich 13.9.4
	check_python 100 pygments==2.18.0 markdown-it-py==3.0.0
	;;
rxjs) npm_package rxjs@7.8.1 ;;
zod) npm_package zod@3.25.76 ;;
query-core) npm_package @tanstack/query-core@5.62.7 ;;
prosemirror-view) npm_package prosemirror-view@1.37.1 ;;
mobx) npm_package mobx@6.13.5 ;;
gin) go_module github.com/gin-gonic/gin@v1.10.0 ;;
cobra) go_module github.com/spf13/cobra@v1.8.1 ;;
bbolt) go_module go.etcd.io/bbolt@v1.3.11 ;;
ignore) crate ignore 0.4.23 ;;
toml_edit) crate toml_edit 0.22.22 ;;
serde_json) crate serde_json 1.0.133 ;;
tiny_http) crate tiny_http 0.12.0 ;;
tar) crate tar 0.4.43 ;;
xml-rs) crate xml-rs 0.8.24 ;;
*) echo "There is no project named $1." >&2 && exit 2 ;;
esac >truth.part
mv truth.part truth.json
