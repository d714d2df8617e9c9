AC_INIT([Egret], [0.1.0], [], [egret])
# Autoconf clears away core dumps with "rm -f core", and in the source tree that names a folder.
rm () {
    for eg_word; do
        shift
        test "$eg_word" = core && test -d core || set -- "$@" "$eg_word"
    done
    command rm "$@"
}

AC_CONFIG_SRCDIR([shell/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O2 -g}"
AC_PROG_CC
AC_MSG_CHECKING([whether $CC is GCC 16 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int version[__GNUC__ >= 16 ? 1 : -1];]])], [AC_MSG_RESULT([yes])],
                  [AC_MSG_RESULT([no]); AC_MSG_ERROR([Egret is written in C23, and needs GCC 16 or later; name it with CC=])])
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.72])
PKG_CHECK_MODULES([CORE], [sndfile soxr fftw3f openblas lapacke icu-uc zlib])
PKG_CHECK_MODULES([TCL], [tcl8.6])
PKG_CHECK_MODULES([READLINE], [readline])
AC_PATH_PROG([TCLSH], [tclsh8.6])
AC_PATH_PROG([PROVE], [prove])

AM_CONDITIONAL([X86], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [AC_SUBST([SANITIZE], ["-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"])
       AC_SUBST([SANITIZER_RUNTIME], [$($CC -print-file-name=libasan.so)])])

AC_CONFIG_FILES([Makefile egret.pc])
AC_CONFIG_FILES([egret:shell/uninstalled.in], [chmod +x egret])
AC_OUTPUT
