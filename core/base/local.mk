libegret_la_SOURCES += core/base/binary.c core/base/error.c core/base/file.c core/base/folder.c core/base/intern.c \
    core/base/list.c core/base/matrix.c core/base/object.c core/base/options.c core/base/parallel.c \
    core/base/records.c core/base/spelling.c core/base/symbols.c core/base/text.c
nobase_pkginclude_HEADERS += core/base/binary.h core/base/error.h core/base/file.h core/base/folder.h \
    core/base/intern.h core/base/language.h core/base/list.h core/base/matrix.h core/base/object.h core/base/options.h \
    core/base/parallel.h core/base/random.h core/base/records.h core/base/scorer.h core/base/spelling.h \
    core/base/symbols.h core/base/text.h
