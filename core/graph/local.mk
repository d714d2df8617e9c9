libegret_la_SOURCES += core/graph/alignment.c core/graph/graph.c core/graph/lexicon.c core/graph/slots.c \
    core/graph/slots.h core/graph/splice.c core/graph/times.c
nobase_pkginclude_HEADERS += core/graph/alignment.h core/graph/graph.h core/graph/lexicon.h core/graph/splice.h \
    core/graph/times.h
