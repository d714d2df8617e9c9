libegret_la_SOURCES += core/corpus/audio_files.c core/corpus/audio_folder.c core/corpus/beside.c core/corpus/corpus.c \
    core/corpus/cut.c core/corpus/internal.h core/corpus/kaldi_read.c core/corpus/kaldi_write.c core/corpus/layouts.c \
    core/corpus/manifest.c core/corpus/select.c core/corpus/sheet.c core/corpus/sphinx.c core/corpus/spool.c \
    core/corpus/table.c core/corpus/textgrid.c core/corpus/textgrid_binary.c core/corpus/textgrid_internal.h \
    core/corpus/transcripts.c
nobase_pkginclude_HEADERS += core/corpus/corpus.h core/corpus/sheet.h core/corpus/table.h core/corpus/textgrid.h
