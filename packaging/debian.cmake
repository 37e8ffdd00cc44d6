# Debian's habits, applied to the staged files before they are packed.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/wattle/LICENSE ${share}/doc/wattle/copyright)
# Where Debian's OpenSSL looks for `-provider wattle`.
set(modules ${CPACK_TEMPORARY_DIRECTORY}/usr/lib/${CPACK_WATTLE_MULTIARCH}/ossl-modules)
if(NOT EXISTS ${modules})
  file(MAKE_DIRECTORY ${modules})
  file(CREATE_LINK ../../ossl-modules/wattle.so ${modules}/wattle.so SYMBOLIC)
endif()
execute_process(COMMAND gzip -9 --no-name --recursive ${share}/man RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "could not compress the man pages")
endif()
