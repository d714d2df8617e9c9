libegret_la_SOURCES += core/linalg/fourier.c core/linalg/linalg.c core/linalg/matrices.c core/linalg/matrix_file.c
nobase_pkginclude_HEADERS += core/linalg/fourier.h core/linalg/linalg.h core/linalg/matrices.h
