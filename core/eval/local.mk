libegret_la_SOURCES += core/eval/bootstrap.c core/eval/edits.c core/eval/groups.c core/eval/wer.c core/eval/words.c
nobase_pkginclude_HEADERS += core/eval/bootstrap.h core/eval/edits.h core/eval/groups.h core/eval/wer.h \
    core/eval/words.h
