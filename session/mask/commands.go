package mask

import "strings"

// usage says where a program takes a password. Options with a telling name, such as --password or
// -storepass, need no entry.
type usage struct {
	options  string // each takes the password as its next argument, or joined to it
	joined   string // this takes it only joined to it, as in -pSECRET
	logins   string // each takes a user and a password, parted by one of loginSeparators
	after    string // with one of these arguments, the last argument is the password
	fromPipe bool   // it may read the password from its input
	// longOptions is true if its options are words after one dash, so that no value is joined to one.
	longOptions bool
}

const (
	loginSeparators = ":%,"
	anyArgument     = " "
)

// usageOf is a switch, since a map would be built at every start.
func usageOf(program string) (usage, bool) {
	switch program {
	case "curl":
		return usage{logins: " -u -U -E --user --proxy-user --cert ", options: " -b "}, true
	case "http", "https", "xh", "httpx":
		return usage{logins: " -a --auth "}, true
	case "ab", "hey", "siege":
		return usage{logins: " -A -P -a "}, true
	case "lftp", "smbclient", "smbget", "rpcclient", "smbcacls", "winexe":
		return usage{logins: " -u -U --user "}, true
	case "sqlplus", "sqlldr", "expdp", "impdp", "rman", "sqlcl":
		return usage{logins: anyArgument}, true
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mysqlcheck", "mariadb", "mariadb-dump", "z", "za", "zz", "rar", "unrar":
		return usage{joined: " -p -hp "}, true // 7z's name starts at its first letter.
	case "sqlcmd", "bcp", "osql", "isql", "tsql", "zip", "unzip", "zipcloak", "ipmitool", "mosquitto_pub", "mosquitto_sub":
		return usage{options: " -P "}, true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "beeline", "influx", "rabbitmqadmin",
		"sshpass", "useradd", "usermod", "twine", "rdesktop", "ncftp", "ncftpput", "ncftpget", "evil-winrm", "smbmap", "couchbase-cli", "hdbsql", "altool":
		return usage{options: " -p "}, true
	case "login":
		return usage{options: " -p ", fromPipe: true}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldapcompare":
		return usage{options: " -w "}, true
	case "ldappasswd", "slappasswd":
		return usage{options: " -w -s -a "}, true
	case "redis-cli", "valkey-cli", "redis-benchmark":
		return usage{options: " -a ", after: " AUTH auth "}, true
	case "ssh-keygen":
		return usage{options: " -N -P "}, true
	case "openssl":
		return usage{options: " -k -K -hmac ", after: " passwd ", longOptions: true}, true
	case "nuget":
		return usage{options: " -k "}, true
	case "keytool":
		return usage{options: " -new "}, true
	case "security":
		return usage{options: " -w -p -P "}, true
	case "snmpwalk", "snmpget", "snmpset", "snmpbulkwalk":
		return usage{options: " -c -A -X "}, true
	case "xfreerdp", "signtool":
		return usage{options: " /p ", joined: " /p: "}, true
	case "plink", "pscp", "putty":
		return usage{options: " -pw "}, true
	case "htpasswd", "mosquitto_passwd":
		return usage{after: " -b -bc -cb -nb -bn -bB -Bb -nbB -Bbn -bnB -Bbc -cbB -bcB ", fromPipe: true}, true
	case "rabbitmqctl":
		return usage{after: " add_user change_password authenticate_user "}, true
	case "net":
		return usage{after: " user use ", logins: " -U "}, true
	case "mc", "vault", "dscl", "rclone":
		return usage{after: " alias login unseal -passwd obscure "}, true
	case "wpa_passphrase", "mkpasswd", "convertto-securestring":
		return usage{after: anyArgument}, true
	case "secret", "secrets":
		return usage{options: " -b --body ", fromPipe: true}, true
	case "chpasswd", "passwd", "smbpasswd", "kinit", "cryptsetup", "vncpasswd", "gpg", "sudo", "su", "openconnect":
		return usage{fromPipe: true}, true
	}
	return usage{}, false
}

// command masks the passwords among the arguments of a known program.
func (f *finder) command(program span) {
	u, known := usageOf(strings.TrimSuffix(f.lower[program.start:program.end], ".exe"))
	if next := f.byteAt(program.end); !known || isWordChar(next) && next != ';' {
		return
	}
	args := f.arguments(program.end)
	if u.fromPipe && f.readsPassword(program, args) {
		f.piped(program, args)
	}
	for i, arg := range args {
		var next span
		if i+1 < len(args) {
			next = args[i+1]
		}
		f.argument(u, arg, next)
	}
	if u.after != "" {
		f.lastArgument(u, args)
	}
}

// arguments splits the rest of a command as a shell would, and leaves out the quotes around each word.
func (f *finder) arguments(i int) (args []span) {
	const most = 40
	for len(args) < most {
		i = f.skip(i, isBlank)
		if next := f.after(i, "\\\n"); next > i {
			i = next
			continue
		}
		word := span{i, f.wordEnd(i)}
		if i = word.end; word.start == word.end {
			return args
		}
		args = append(args, f.unquoted(word))
	}
	return args
}

func (f *finder) wordEnd(i int) int {
	limit := min(len(f.text), i+valueLimit)
	for start := i; i < limit && !isSpace(f.text[i]); i++ {
		switch c := f.text[i]; {
		case c == '"' || c == '\'':
			i = f.closingQuote(i+1, f.text[i:i+1], limit)
		case c == '\\':
			i++
		case (c == '|' || c == ';' || c == '&') && (i == start || !isAlnum(f.byteAt(i+1))), c >= 0xE3 && i > start:
			return i
		}
	}
	return min(i, limit)
}

func (f *finder) unquoted(word span) span {
	if word.start < word.end && isQuote(f.text[word.start]) {
		word.start++
	}
	if word.start < word.end && isQuote(f.text[word.end-1]) {
		word.end--
	}
	return word
}

func (f *finder) argument(u usage, arg, next span) {
	text := f.at(arg)
	if u.logins == anyArgument {
		f.login(arg, "/")
	}
	if !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "/") {
		return
	}
	option, value := text, next
	switch name, _, hasValue := strings.Cut(text, "="); {
	case hasValue && strings.HasPrefix(text, "--"):
		option, value = name, f.unquoted(span{arg.start + len(name) + 1, arg.end})
	case len(text) <= 2 || text[1] == '-' || listed(u.options, text), u.longOptions:
	case len(text) <= 5 && all(text[1:], isLetter) && listed(u.logins, "-"+text[len(text)-1:]):
		option = "-" + text[len(text)-1:] // the last of several, as in -su
	default:
		size := 2
		if listed(u.joined, text[:3]) {
			size = 3
		}
		option, value = text[:size], f.unquoted(span{arg.start + size, arg.end})
		if listed(u.joined, option) && (!strings.HasPrefix(text, "-pr") || len(text) > 4) {
			f.consider(value, certain)
		}
	}
	switch {
	case listed(u.logins, option):
		f.login(value, loginSeparators)
	case option == "-b" && strings.Contains(f.at(value), "=") && u.logins != "":
		f.cookies(value.start)
	case listed(u.options, option) && f.byteAt(value.start) != '-' && !isPortMapping(f.at(value)):
		f.consider(value, certain)
	}
}

// isPortMapping is true of the 5432:5432 that follows -p when a database's name is a container's.
func isPortMapping(text string) bool {
	return strings.Contains(text, ":") && count(text, isLetter) == 0
}

// login masks the password of user:password, or a key that is given as the user.
func (f *finder) login(arg span, separators string) {
	text := f.at(arg)
	i := strings.IndexAny(text, separators)
	if i < 0 || strings.Contains(text, "://") {
		return
	}
	password := span{arg.start + i + 1, arg.end}
	if at := strings.LastIndexByte(text, '@'); separators == "/" && at > i {
		password.end = arg.start + at
	}
	f.consider(f.unquoted(password), certain)
	f.consider(span{arg.start, arg.start + i}, possible)
}

// lastArgument masks the last argument that is no option.
func (f *finder) lastArgument(u usage, args []span) {
	var last span
	applies := u.after == anyArgument
	for _, arg := range args {
		if text := f.at(arg); listed(u.after, text) {
			applies = true
		} else if strings.HasPrefix(text, ">") {
			break
		} else if applies && !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "/") {
			last = arg
		}
	}
	if isQuote(f.byteAt(last.end)) {
		f.consider(last, certain)
	}
	f.consider(last, plausible)
}

// readsPassword leaves out the programs whose input is a password only with an option that says so.
func (f *finder) readsPassword(program span, args []span) bool {
	name := f.lower[program.start:program.end]
	if name != "sudo" && name != "gpg" {
		return true
	}
	for _, arg := range args {
		if listed(" -S -kS -Sv --stdin --passphrase-fd ", f.at(arg)) {
			return true
		}
	}
	return false
}

// piped masks what echo or printf writes to the program, or a here-string gives it.
func (f *finder) piped(program span, args []span) {
	for i, arg := range args {
		if f.at(arg) == "<<<" && i+1 < len(args) {
			f.consider(args[i+1], certain)
		} else if strings.HasPrefix(f.at(arg), "<<<") {
			f.consider(f.unquoted(span{arg.start + len("<<<"), arg.end}), certain)
		}
	}
	const within = 512
	from := max(0, program.start-within)
	pipe := strings.LastIndexByte(f.text[from:program.start], '|')
	if pipe < 0 || strings.ContainsAny(f.text[from+pipe:program.start], ";&\n") {
		return
	}
	writer := max(strings.LastIndex(f.text[from:from+pipe], "echo "), strings.LastIndex(f.text[from:from+pipe], "printf "))
	if writer < 0 {
		return
	}
	for _, arg := range f.arguments(f.skip(from+writer, isLetter)) {
		if text := f.at(arg); !listed(` -n -e -ne -en %s %s\n `, text) {
			f.consider(arg, certain)
		}
	}
}
