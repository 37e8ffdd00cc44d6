# Debian's habits, applied to the staged files before they are packed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/wattle/LICENSE ${share}/doc/wattle/copyright)
execute_process(COMMAND gzip -9 --no-name --recursive ${share}/man RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "could not compress the man pages")
endif()
