// Takes a key word by word: 16 words of tr, then one for each coefficient, column by column and
// within a column by polynomial. The first 7 columns come again at the end, for the rows that wrap.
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
  localparam [10:0] TR_WORDS = 16, LAST_WORD = TR_WORDS + 4 * (256 + 7) - 1;
  // The row that column 0 ends, less one.
  localparam [8:0] BEFORE_FIRST = 256 - WIDTH[8:0];

  reg [10:0] count;
  wire ends_column = put && count >= TR_WORDS && &count[1:0];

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
        row <= {word[18:0], row[4*WIDTH*19-1:19]};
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
