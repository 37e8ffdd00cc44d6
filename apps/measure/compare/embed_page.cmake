# Joins the files of page/ and CHART_JS into one page, and writes it to OUTPUT as two C arrays: the
# text before the data, and the text after it. A third has the published figures alone.
set(folder ${CMAKE_CURRENT_LIST_DIR}/page)
file(READ ${folder}/page.html page)

function(inline name path)
  file(READ ${path} text)
  if(text MATCHES "</[sS][cC][rR][iI][pP][tT]")
    message(FATAL_ERROR "${path} would end its own script element")
  endif()
  string(REPLACE "{{${name}}}" "${text}" page "${page}")
  set(page "${page}" PARENT_SCOPE)
endfunction()

file(GLOB names RELATIVE ${folder} ${folder}/*)
foreach(name IN LISTS names)
  if(NOT name STREQUAL page.html)
    inline(${name} ${folder}/${name})
  endif()
endforeach()
inline(chart.js ${CHART_JS})

string(FIND "${page}" "{{data}}" cut)
string(SUBSTRING "${page}" 0 ${cut} page_before_data)
math(EXPR cut "${cut} + 8")
string(SUBSTRING "${page}" ${cut} -1 page_after_data)
file(READ ${folder}/published.json published_figures)

file(WRITE ${OUTPUT} "")
foreach(part page_before_data page_after_data published_figures)
  string(HEX "${${part}}" hex)
  string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
  file(APPEND ${OUTPUT} "const unsigned char compare_${part}[] = {${bytes}0};\n")
endforeach()
