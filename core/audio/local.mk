libegret_la_SOURCES += core/audio/internal.h core/audio/live.c core/audio/read.c core/audio/resample.c \
    core/audio/write.c
nobase_pkginclude_HEADERS += core/audio/audio.h core/audio/live.h
