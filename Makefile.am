# One make for the whole tree; each folder lists its own files in local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(patsubst -I%,-isystem %,$(GLIB_CFLAGS) $(CORE_CFLAGS) $(TCL_CFLAGS))
# Results must not depend on errno or traps; nothing here reorders arithmetic as -ffast-math would.
AM_CFLAGS = -std=c23 -fopenmp-simd -fno-math-errno -fno-trapping-math -fno-semantic-interposition \
    -Wall -Wextra -Wconversion -Wno-sign-conversion -Wshadow -Wvla -Wformat=2 -Wwrite-strings \
    -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers $(WERROR) $(SANITIZE)

noinst_LTLIBRARIES =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = README.md docs scripts

include core/local.mk
include tcl/local.mk
include shell/local.mk
include t/local.mk

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = egret.pc

.PHONY: reference check-reference
reference: all
	./egret $(srcdir)/scripts/reference.tcl $(srcdir)/docs/reference

check-reference: all
	./egret $(srcdir)/scripts/reference.tcl reference.new
	diff -ru $(srcdir)/docs/reference reference.new || { echo 'docs/reference is stale: run "make reference"'; exit 1; }
	rm -r reference.new
