// Takes a key word by word: 16 words of tr, then one for each coefficient, column by column and
// within a column by polynomial. The first 7 columns come again at the end, for the rows that wrap.
//
// It gives rows of 19 planes, each with one bit of every cell. 2 - s1 is a bit plus a field of two
// bits, so that complementing all three negates s1. 2 + s2 follows likewise, and then 4096 - t0.
module wattle_key #(
    parameter WIDTH = 1
) (
    input                       clk,
    input                       restart,
    input                       wipe,  // for 256 cycles or more, after `restart`
    input                       put,
    input      [          31:0] word,
    output reg                  keyed,
    output reg [         511:0] tr,
    output reg                  row_write,
    output reg [           7:0] row_at,
    output reg [4*WIDTH*19-1:0] row
);
  localparam CELLS = 4 * WIDTH;
  localparam [10:0] TR_WORDS = 16, REPEATS_AT = TR_WORDS + 4 * 256, LAST_WORD = REPEATS_AT + 4 * 7 - 1;
  localparam [31:0] ROWS_END = 16 + 4 * (255 + WIDTH);
  // The row that column 0 ends, less one.
  localparam [8:0] BEFORE_FIRST = 256 - WIDTH[8:0];

  function [2:0] symmetric(input [2:0] field);
    symmetric = field[2] ? 3'b111 : {field[1:0], 1'b0};
  endfunction

  reg [10:0] count;
  wire ends_column = put && count >= TR_WORDS && count < ROWS_END[10:0] && &count[1:0];
  wire [18:0] bits = {word[18:6], ~symmetric(word[5:3]), symmetric(word[2:0])}
                   ^ {19{count >= REPEATS_AT}};

  integer plane;
  always @(posedge clk) begin
    row_write <= wipe || ends_column;
    if (wipe || ends_column) row_at <= row_at + 1;
    if (put) begin
      count <= count + 1;
      keyed <= count == LAST_WORD;
      if (count < TR_WORDS) begin
        tr <= {word, tr[511:32]};
        row_at <= BEFORE_FIRST[7:0];
      end else begin
        for (plane = 0; plane < 19; plane = plane + 1)
          row[CELLS*plane+:CELLS] <= {bits[plane], row[CELLS*plane+1+:CELLS-1]};
      end
    end
    if (restart) begin
      count <= 0;
      keyed <= 0;
      row_at <= 0;
      row <= 0;
    end
  end
endmodule
