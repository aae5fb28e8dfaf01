package search

import (
	"strings"

	"agent-hud/internal/lazy"
)

var (
	// wrappers are the library types that have the methods of what they hold.
	wrappers = words("Arc AsRef AssertUnwindSafe Box Cow Final Lazy LazyCell LazyLock ManuallyDrop MutexGuard NonNullable Optional " +
		"Partial PeekMut Pin Rc Readonly Ref RefMut RwLockReadGuard RwLockWriteGuard ClassVar")
	// containers hold values of their first type argument.
	containers = words("Array BTreeSet Cell HashSet Into IntoIterator Iterable Iterator List Mutex Option Promise ReadonlyArray RefCell Result " +
		"RwLock Sequence Set Vec VecDeque list set " +
		"AsyncGenerator AsyncIterable AsyncIterator Collection Deque FrozenSet Generator MutableSequence MutableSet deque frozenset")
	// otherGenerics take type arguments and have only their own methods.
	otherGenerics = words("BinaryHeap BufReader BufWriter Generic IO Iter " +
		"OccupiedEntry Pattern Peekable Protocol Range Receiver Sender VacantEntry")
	// dictionaries give values of their second type argument for a key.
	dictionaries = words("BTreeMap DefaultDict Dict HashMap IndexMap Map Mapping MutableMapping OrderedDict ReadonlyMap WeakMap defaultdict dict")
	// plainLibraries are the Rust modules and types whose functions return nothing of the project's.
	plainLibraries = words("Command Duration File Instant OpenOptions OsStr OsString Path PathBuf String SystemTime TcpListener TcpStream " +
		"UdpSocket UnixListener UnixStream char env fs str")
	// opaqueTypes say nothing about a value's class.
	opaqueTypes = words("Annotated Any Callable Concatenate Self Type TypeVar NewType Union Object Proxy object super type Default From TryFrom TryInto")

	// proxyClasses are the classes whose objects pass for others.
	proxyClasses = lazy.Regexp(`Proxy|Lazy|Mock`)

	// What a library's method returns: what its receiver holds, the same as its receiver, or a value of the library's.
	itemMethods = words("at borrow borrow_mut expect pop shift unwrap unwrap_or unwrap_or_default unwrap_or_else")
	sameMethods = words("as_deref as_mut as_ref as_slice by_ref clone cloned copied filter into_iter iter iter_mut lock map_err ok ok_or ok_or_else " +
		"or or_else peekable rev skip skip_while slice take take_while to_owned")
	// containerMethods return another container of the same items in Rust, most often an Option.
	containerMethods = words("drain find first first_mut get get_mut last last_mut next peek pop")
	entryMethods     = words("get get_mut remove values_mut")
	// mappingMethods return a container of what a function gives, and convertingMethods any type at all.
	mappingMethods    = words("and_then chain enumerate filter_map flat_map map then zip")
	convertingMethods = words("collect fold into map_or map_or_else parse sum try_into unwrap_err")
	libraryMethods    = words("as_bytes as_str bytes chars collect_vec concat copy decode display encode entries enumerate filter format items " +
		"join keys len lines lower lstrip map replace rstrip slice split splitlines strip substring toLowerCase toString toUpperCase " +
		"to_string to_vec trim upper values")
	// visitingMethods pass each item to a function.
	visitingMethods = words("all and_then any every filter filter_map find flatMap flat_map forEach for_each is_some_and map map_or some then")
	// libraryFunctions are the builtins and the modules whose calls never return an object of the project.
	libraryFunctions = words("bytearray bytes dict float frozenset int len list open range repr set sorted str tuple vars " +
		"collections datetime hashlib io logging os pathlib re struct subprocess tempfile threading time " +
		"base64 binascii bz2 codecs csv decimal glob gzip hmac itertools lzma math shlex socket sqlite3 ssl tarfile textwrap uuid zipfile zlib")
	genericGoPackages = words("cmp iter maps slices sync")
)

// foreignResult returns what a library's function gives, as far as conventions tell.
func (p *project) foreignResult(f *file, callee ref, argument span) ref {
	var of ref
	if callee.via != nil {
		of = *callee.via
	}
	if v := p.pythonResult(f, callee, argument); v.isKnown() {
		return v
	}
	if v := p.scriptResult(f, callee, argument); v.isKnown() {
		return v
	}
	switch {
	case f.family == golang:
		isThirdParty := strings.Contains(of.name, ".")
		if callee.via == nil || of.item != nil || genericGoPackages[of.name] || isThirdParty && !strings.HasPrefix(callee.name, "New") {
			return ref{}
		}
		return ref{kind: foreignValue, plain: true}
	case f.family == rust && of.kind == foreignValue && rebuildingMethods[callee.name]:
		return p.rebuilt(f, of, callee.name, argument)
	case of.kind == foreignValue:
		return methodResult(f, of, callee.name, f.text(argument.to) == ",")
	case f.family == rust:
		return p.rustResult(of, callee.name, p.spanValue(f, argument))
	case isUpper(callee.name):
		return p.construct(callee)
	case f.family == python && (libraryFunctions[callee.name] && callee.via == nil || libraryFunctions[of.name]):
		return ref{kind: foreignValue}
	}
	return ref{}
}

// methodResult returns what a method of a library's value gives.
func methodResult(f *file, of ref, name string, hasDefault bool) ref {
	switch {
	case of.name == "OccupiedEntry" || of.name == "VacantEntry":
		return ref{} // the key or the value of a map
	case f.family == rust && of.entry != nil && name == "entry":
		return ref{kind: foreignValue, name: "Entry", entry: of.entry}
	case of.name == "Entry" && of.entry != nil && strings.HasPrefix(name, "or_"):
		return *of.entry
	case of.name == "Into" && name == "into":
		return itemOf(of)
	case of.entry != nil && (f.family == rust && entryMethods[name] || name == "values"):
		return ref{kind: foreignValue, item: of.entry}
	case of.entry != nil && name == "get" && !hasDefault:
		return *of.entry
	case of.entry != nil && name == "pop" && f.family == python:
		return ref{} // an entry or the default, but no key
	case f.family == rust && containerMethods[name]:
		return ref{kind: foreignValue, item: of.item, plain: of.plain}
	case itemMethods[name]:
		return itemOf(of)
	case sameMethods[name]:
		return of
	case of.plain && !convertingMethods[name] && (f.family == rust || libraryMethods[name]):
		return ref{kind: foreignValue, plain: !mappingMethods[name]}
	case libraryMethods[name] || mappingMethods[name]:
		return ref{kind: foreignValue}
	}
	return ref{}
}

// rustResult returns what a function of a library's module or type gives for its first argument.
func (p *project) rustResult(of ref, name string, argument ref) ref {
	isConstructor := strings.HasPrefix(name, "new") || strings.HasPrefix(name, "with_") || name == "from"
	switch {
	case plainLibraries[of.name] || strings.HasSuffix(of.name, "Builder"):
		return ref{kind: foreignValue, plain: true}
	case name == "Some" || name == "Ok" || containers[of.name] && name == "new":
		return ref{kind: foreignValue, item: &argument}
	case of.name == "mpsc":
		return ref{kind: foreignValue, options: []ref{{kind: foreignValue}, {kind: foreignValue}}} // a channel's two ends
	case of.name == "mem" || wrappers[of.name] && (name == "new" || name == "clone"):
		return argument
	case isUpper(of.name) && isConstructor && !wrappers[of.name] && argument.kind != instance:
		return p.construct(of)
	}
	return ref{}
}
