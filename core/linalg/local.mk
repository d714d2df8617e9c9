libegret_la_SOURCES += core/linalg/archive_read.c core/linalg/archive_write.c core/linalg/format_htk.c \
    core/linalg/format_kaldi.c core/linalg/format_kaldi_compressed.c core/linalg/format_npy.c \
    core/linalg/format_numbers.c core/linalg/formats_internal.h core/linalg/fourier.c core/linalg/linalg.c \
    core/linalg/matrices.c core/linalg/matrix_file.c
nobase_pkginclude_HEADERS += core/linalg/archive.h core/linalg/formats.h core/linalg/fourier.h core/linalg/linalg.h \
    core/linalg/matrices.h
