libegret_la_SOURCES += core/corpus/audio_files.c core/corpus/corpus.c core/corpus/cut.c core/corpus/kaldi.h \
    core/corpus/kaldi_read.c core/corpus/kaldi_write.c core/corpus/table.c core/corpus/transcripts.c
nobase_pkginclude_HEADERS += core/corpus/corpus.h core/corpus/table.h
