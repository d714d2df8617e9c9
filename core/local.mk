lib_LTLIBRARIES = libegret.la
libegret_la_LDFLAGS = -no-undefined -Wl,-Bsymbolic-functions
libegret_la_LIBADD = $(GLIB_LIBS) $(CORE_LIBS) -lm
libegret_la_SOURCES =
nobase_pkginclude_HEADERS =

include core/base/local.mk
include core/simd/local.mk
include core/lm/local.mk
include core/linalg/local.mk
include core/eval/local.mk
include core/corpus/local.mk
include core/audio/local.mk
include core/feat/local.mk
include core/pass/local.mk
include core/lex/local.mk
include core/am/local.mk
include core/graph/local.mk
include core/search/local.mk
include core/adapt/local.mk
include core/channel/local.mk
include core/import/local.mk
