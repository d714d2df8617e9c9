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
EXTRA_DIST = README.md docs models scripts

include core/local.mk
include tcl/local.mk
include shell/local.mk
include t/local.mk

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = egret.pc

# The shipped models lie beside tcl/lib, as they do in the source tree. Those of an earlier installation go first,
# because a file that is left over would be loaded as a part of the new one.
install-data-hook: uninstall-hook
	cd $(srcdir) && find models -type f | while read -r file; do \
	    $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	    $(INSTALL_DATA) "$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit; done

uninstall-hook:
	for model in $(notdir $(wildcard $(srcdir)/models/*)); do rm -rf "$(DESTDIR)$(pkgdatadir)/models/$$model"; done

.PHONY: reference check-reference
reference: all
	./egret $(srcdir)/scripts/reference.tcl $(srcdir)/docs/reference

check-reference: all
	./egret $(srcdir)/scripts/reference.tcl reference.new
	diff -ru $(srcdir)/docs/reference reference.new || { echo 'docs/reference is stale: run "make reference"'; exit 1; }
	rm -r reference.new
