libegret_la_SOURCES += core/import/cursor.c core/import/internal.h core/import/sphinx_arrays.c \
    core/import/sphinx_folder.c core/import/sphinx_front_end.c core/import/sphinx_mdef.c core/import/sphinx_sendump.c \
    core/import/sphinx_settings.c core/import/sphinx_system.c core/import/table_tree.c
nobase_pkginclude_HEADERS += core/import/sphinx.h
