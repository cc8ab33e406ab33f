AC_INIT([iselc], [0.2.0])
AC_CONFIG_SRCDIR([lib/target/target.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects no-dist-gzip dist-xz tar-ustar
                  -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])

AC_ARG_VAR([CC_FOR_BUILD], [compiles the table generator when cross-compiling @<:@cc@:>@])
: "${CC_FOR_BUILD:=cc}"
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_ARG_ENABLE([static-command],
    [AS_HELP_STRING([--disable-static-command],
                    [link iselc with the shared C library, which makes it slower to start])],
    [], [enable_static_command=yes])
AS_IF([test "$enable_static_command" = yes], [AC_SUBST([static_flag], [-static])])

m4_define([all_targets], [x86_64 aarch64 arm ppc64le riscv64])
AC_ARG_ENABLE([targets],
    [AS_HELP_STRING([--enable-targets=LIST],
                    [targets to build, separated by commas: ]all_targets[ @<:@all@:>@])],
    [], [enable_targets=all])
AS_CASE([$enable_targets],
    [all | yes], [enabled_targets="all_targets"],
    [enabled_targets=`echo "$enable_targets" | tr , ' '`])
for name in $enabled_targets; do
    AS_CASE([" all_targets "], [*" $name "*], [],
        [AC_MSG_ERROR([no target is named $name; choose from all_targets])])
done
AC_SUBST([enabled_targets])
m4_foreach_w([each], all_targets, [
    AM_CONDITIONAL([TARGET_]m4_toupper(each), [echo " $enabled_targets " | grep -q " each "])
    AM_COND_IF([TARGET_]m4_toupper(each),
        [AC_DEFINE([TARGET_]m4_toupper(each), [1], [Whether the ]each[ target is built.])])
])
AM_CONDITIONAL([ARM_COMMON], [echo " $enabled_targets " | grep -Eq " (arm|aarch64) "])

AC_CONFIG_FILES([Makefile iselc.pc:lib/iselc.pc.in iselc-shared.pc:lib/iselc-shared.pc.in])
AC_OUTPUT
