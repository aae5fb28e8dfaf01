package search

import "strings"

var (
	// wrappers are the library types that have the methods of what they hold.
	wrappers = words("Arc AsRef Box Cow Final Lazy LazyLock ManuallyDrop MutexGuard NonNullable Optional Partial Pin Rc Readonly Ref RefMut " +
		"RwLockReadGuard RwLockWriteGuard ClassVar")
	// containers hold values of their first type argument.
	containers = words("Array BTreeSet Cell HashSet IntoIterator Iterable Iterator List Mutex Option Promise ReadonlyArray RefCell Result " +
		"RwLock Sequence Set Vec VecDeque list set")
	// dictionaries give values of their second type argument for a key.
	dictionaries = words("BTreeMap Dict HashMap IndexMap Map Mapping ReadonlyMap WeakMap dict")
	// plainLibraries are the Rust modules and types whose functions return nothing of the project's.
	plainLibraries = words("Command Duration File Instant OsStr OsString Path PathBuf String char env fs str")
	// opaqueTypes say nothing about a value's class.
	opaqueTypes = words("Annotated Any Callable Concatenate Self Type TypeVar NewType Union Object Proxy object super type Default From Into")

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
		"collections datetime hashlib io logging os pathlib re struct subprocess tempfile threading time")
	genericGoPackages = words("cmp iter maps slices sync")
)

// foreignResult returns what a library's function gives, as far as conventions tell.
func (p *project) foreignResult(f *file, callee ref, argument span) ref {
	var of ref
	if callee.via != nil {
		of = *callee.via
	}
	switch {
	case f.family == golang:
		if callee.via == nil || of.item != nil || genericGoPackages[of.name] || strings.Contains(of.name, ".") && !strings.HasPrefix(callee.name, "New") {
			return ref{}
		}
		return ref{kind: foreignValue, plain: true}
	case of.entry != nil && f.family == rust && entryMethods[callee.name], of.entry != nil && callee.name == "values":
		return ref{kind: foreignValue, item: of.entry}
	case of.entry != nil && callee.name == "get" && f.text(argument.to) != ",":
		return *of.entry
	case of.kind == foreignValue && itemMethods[callee.name] && (f.family != rust || !containerMethods[callee.name]):
		return itemOf(of)
	case of.kind == foreignValue && sameMethods[callee.name]:
		return of
	case of.kind == foreignValue && f.family == rust && containerMethods[callee.name]:
		return ref{kind: foreignValue, item: of.item, plain: of.plain}
	case of.plain && !convertingMethods[callee.name] && (f.family == rust || libraryMethods[callee.name]):
		return ref{kind: foreignValue, plain: !mappingMethods[callee.name]}
	case of.kind == foreignValue:
		if libraryMethods[callee.name] || mappingMethods[callee.name] {
			return ref{kind: foreignValue}
		}
	case f.family == rust && (plainLibraries[of.name] || strings.HasSuffix(of.name, "Builder")):
		return ref{kind: foreignValue, plain: true}
	case f.family == rust && (callee.name == "Some" || callee.name == "Ok" || containers[of.name] && callee.name == "new"):
		item := p.spanValue(f, argument)
		return ref{kind: foreignValue, item: &item}
	case f.family == rust && of.name == "mem":
		return p.spanValue(f, argument)
	case f.family == rust && wrappers[of.name]:
		if callee.name == "new" || callee.name == "clone" {
			return p.spanValue(f, argument)
		}
	case f.family == rust && isUpper(of.name):
		if strings.HasPrefix(callee.name, "new") || strings.HasPrefix(callee.name, "with_") || callee.name == "from" {
			return p.construct(of)
		}
	case isUpper(callee.name):
		return p.construct(callee)
	case f.family == python && (libraryFunctions[callee.name] && callee.via == nil || libraryFunctions[of.name]):
		return ref{kind: foreignValue}
	}
	return ref{}
}
