// Adds COUNT bits of one weight, in each of CELLS cells: the lowest bit, and half as many carries.
module wattle_count #(
    parameter COUNT = 2,
    parameter CELLS = 1
) (
    input  [  COUNT*CELLS-1:0] planes,
    output [        CELLS-1:0] lowest,
    output [COUNT/2*CELLS-1:0] carries
);
  // Each adder takes the next three of this list, and appends its sum. A zero makes the list odd.
  localparam GIVEN = COUNT | 1;
  wire [CELLS-1:0] list[0:GIVEN+COUNT/2-1]  /* verilator split_var */;

  genvar n;
  generate
    for (n = 0; n < COUNT; n = n + 1) begin : given
      assign list[GIVEN-COUNT+n] = planes[CELLS*n+:CELLS];
    end
    if (GIVEN > COUNT) begin : even
      assign list[0] = 0;
    end
    for (n = 0; n < COUNT / 2; n = n + 1) begin : steps
      wattle_adders #(.WIDTH(CELLS)) adders (
          .a(list[3*n]), .b(list[3*n+1]), .c(list[3*n+2]), .negative(1'b0), .sum(list[GIVEN+n]),
          .carries(carries[CELLS*n+:CELLS]));
    end
  endgenerate

  assign lowest = list[GIVEN+COUNT/2-1];
endmodule
