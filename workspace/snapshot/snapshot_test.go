package snapshot

import "testing"

func TestChanges(t *testing.T) {
	const (
		base      = `seq 9 >a; echo b >b; commit; `
		submodule = base + `git init -q lib; (cd lib; echo x >x; commit); commit 2>/dev/null; git config -f .gitmodules submodule.lib.path lib; `
		filter    = `git config filter.x.clean 'touch .git/ran; tr a-z A-Z'; echo '*.py filter=x' >.gitattributes; echo a >a.py; commit; rm .git/ran; `
		crlf      = `printf 'a\r\nb\r\n' >w; `
		large     = `dd if=/dev/null of=big bs=1048576 seek=5 2>/dev/null; `
	)
	for name, c := range map[string]struct{ before, turn, want string }{
		"edits":              {base, `echo 10 >>a; rm b; mkdir d; echo n >d/n`, "modified a +1 -0; deleted b +0 -1; added d/n +1 -0"},
		"rename":             {base, `mv a c; echo 10 >>c`, "renamed a>c +1 -0"},
		"earlier dirt":       {base + `echo x >>a; echo u >u`, `echo y >>a`, "modified a +1 -0"},
		"commit":             {base + `echo x >>a; echo u >u`, `commit`, ""},
		"no commit":          {`echo a >a; git add a; echo b >b`, `echo a >>a`, "modified a +1 -0"},
		"first commit":       {`echo a >a`, `echo b >b; commit`, "added b +1 -0"},
		"binary":             {base, `printf 'a\0b' >bin`, "added bin"},
		"mode":               {base, `chmod +x a`, "modified a +0 -0"},
		"symlink":            {base, `ln -s /etc/passwd l`, "added l +1 -0"},
		"pipe":               {base, `mkfifo p`, ""},
		"directory to link":  {`mkdir d e; echo 1 >d/f; echo 2 >e/f; commit`, `rm -r d; ln -s e d`, "added d +1 -0; deleted d/f +0 -1"},
		"ignored":            {base + `echo 'out/' >.gitignore`, `mkdir out; echo o >out/o`, ""},
		"newly ignored":      {base + `echo s >.env`, `git rm -q --cached b; printf '.env\nb\n' >.gitignore`, "added .gitignore +2 -0"},
		"no longer ignored":  {base + `echo s >.env; echo .env >.gitignore`, `rm .gitignore`, "deleted .gitignore +0 -1"},
		"no longer tracked":  {base, `git rm -q --cached a`, ""},
		"assume unchanged":   {base + `git update-index --assume-unchanged a`, `echo x >>a`, "modified a +1 -0"},
		"sparse checkout":    {filter + `mkdir d; echo d >d/d.py; commit; git sparse-checkout set e`, `echo n >n`, "added n +1 -0"},
		"rebase":             {base + `git checkout -qb x; echo c >c; commit; git checkout -q main; echo x >>b; commit; git checkout -q x`, `git rebase -q main`, "modified b +1 -0"},
		"conflict":           {base + `git checkout -qb x; echo x >b; commit; git checkout -q main; echo y >b; commit`, `git merge x || true`, "modified b +4 -0"},
		"submodule":          {submodule, `echo y >>lib/x; echo n >lib/n`, "added lib/n +1 -0; modified lib/x +1 -0"},
		"submodule's commit": {submodule + `echo y >>lib/x`, `cd lib; echo n >n; commit`, "added lib/n +1 -0"},
		"inner worktree":     {base, `git worktree add -q inner`, ""},
		"SHA-256":            {`rm -rf .git; git init -q --object-format=sha256; ` + base, `echo x >>a`, "modified a +1 -0"},
		"touched CRLF":       {`git config core.autocrlf true; ` + crlf + `commit`, `touch -t 200101010000 w`, ""},
		"edited CRLF":        {`git config core.autocrlf true; ` + crlf + `commit`, `printf 'c\r\n' >>w`, "modified w +1 -0"},
		"committed CRLF":     {crlf + `commit; git config core.autocrlf true`, `printf 'c\r\n' >>w`, "modified w +1 -0"},
		"no file modes":      {base + `git config core.fileMode false; echo x >x; chmod +x x`, `commit`, ""},
		"filter defined":     {`echo '*.py filter=x' >.gitattributes; echo a >a.py; commit`, `git config filter.x.clean cat`, ""},
		"touched, filtered":  {filter, `touch -t 200101010000 a.py`, ""},
		"edited, filtered":   {filter, `echo b >a.py`, "modified a.py"},
		"large":              {base, large, "added big"},
		"large, renamed":     {base + large, `mv big huge`, "renamed big>huge"},
		"large, committed":   {base + large, `commit`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.before)
			from := p.snap()
			p.sh(c.turn)
			to := p.snap()
			if got := p.diff(from, to); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			p.undo(from, to)
		})
	}
}
